// The Laplacian's product by cuSPARSE's SpMM, as an alternative to goku's own kernel.

#include "kernels/cusparse.hpp"

#include <utility>

#include "kernels/backend.hpp"
#include "kernels/gpu.hpp"

namespace goku::cuda {

class Cusparse : public CusparseFunctions {
 public:
  explicit Cusparse(Stream stream) {
    cusparseHandle_t new_handle = nullptr;
    check(cusparseCreate(&new_handle));
    handle = own_on_current_gpu(new_handle, cusparseDestroy);
    check(cusparseSetStream(new_handle, stream));
  }

  void check(cusparseStatus_t status) const {
    if (status != CUSPARSE_STATUS_SUCCESS) {
      throw DeviceError(text("cuSPARSE failed: ", cusparseGetErrorString(status)));
    }
  }

  std::shared_ptr<cusparseContext> handle;
};

namespace {

/// The descriptors and workspace of one product.
class Plan {
 public:
  Plan(const Backend& backend, std::shared_ptr<Cusparse> api, const ProductArguments& product)
      : api_(std::move(api)), type_(product.doubles ? CUDA_R_64F : CUDA_R_32F) {
    cusparseConstSpMatDescr_t matrix = nullptr;
    api_->check(api_->cusparseCreateConstCsr(
        &matrix, product.n, product.n, product.entries, product.offsets, product.columns,
        product.values, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, type_));
    matrix_.reset(matrix, api_->cusparseDestroySpMat);
    x_ = describe(product, const_cast<void*>(product.x));
    y_ = describe(product, product.y);

    std::size_t bytes = 0;
    call(api_->cusparseSpMM_bufferSize, &bytes);
    workspace_ = backend.allocate(bytes);
  }

  void operator()() const { call(api_->cusparseSpMM, workspace_.get()); }

 private:
  std::shared_ptr<cusparseDnMatDescr> describe(const ProductArguments& product, void* cells) const {
    cusparseDnMatDescr_t panel = nullptr;
    api_->check(api_->cusparseCreateDnMat(&panel, product.n, product.width, product.width, cells,
                                          type_, CUSPARSE_ORDER_ROW));
    return {panel, api_->cusparseDestroyDnMat};
  }

  /// The two SpMM calls differ only in their last argument.
  template <class Function, class Last>
  void call(Function function, Last last) const {
    static constexpr float kFloats[] = {1, 0};
    static constexpr double kDoubles[] = {1, 0};
    const auto scalar = [&](int i) -> const void* {
      if (type_ == CUDA_R_64F) return &kDoubles[i];
      return &kFloats[i];
    };
    // ALG2 is the fastest algorithm for row-major panels. In CUDA 13.0, no algorithm for compressed
    // rows gives the same bits on every run.
    api_->check(function(api_->handle.get(), CUSPARSE_OPERATION_NON_TRANSPOSE,
                         CUSPARSE_OPERATION_NON_TRANSPOSE, scalar(0), matrix_.get(), x_.get(),
                         scalar(1), y_.get(), type_, CUSPARSE_SPMM_CSR_ALG2, last));
  }

  std::shared_ptr<Cusparse> api_;
  cudaDataType type_;
  std::shared_ptr<const cusparseSpMatDescr> matrix_;
  std::shared_ptr<cusparseDnMatDescr> x_;
  std::shared_ptr<cusparseDnMatDescr> y_;
  std::shared_ptr<void> workspace_;
};

}  // namespace

std::function<void()> Backend::plan_product(const ProductArguments& arguments) {
  if (!cusparse_) cusparse_ = std::make_shared<Cusparse>(stream_);
  return Plan(*this, cusparse_, arguments);
}

}  // namespace goku::cuda
