// A stand-in for cuSPARSE's products of compressed rows. As in the real library, the last bits of a
// result vary between calls: about half of the calls add up each row from its end.

#include <cusparse.h>

#include <vector>

#include "tests/ptx/call.hpp"

using namespace goku::ptx;

struct cusparseContext : Handle {};

struct cusparseSpMatDescr {
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t entries;
  const void* offsets;
  const void* indices;
  const void* values;
  cusparseIndexType_t index_type;
  cudaDataType type;
};

/// Row-major, with no gap between rows.
struct cusparseDnMatDescr {
  std::int64_t rows;
  std::int64_t columns;
  void* values;
  cudaDataType type;
};

struct cusparseDnVecDescr : cusparseDnMatDescr {};

namespace {

constexpr cusparseStatus_t kSuccess = CUSPARSE_STATUS_SUCCESS;
constexpr cusparseStatus_t kInvalid = CUSPARSE_STATUS_INVALID_VALUE;

/// y = α·A·x + β·y.
struct Product {
  const void* alpha;
  const cusparseSpMatDescr& a;
  const cusparseDnMatDescr& x;
  const void* beta;
  const cusparseDnMatDescr& y;
  cudaDataType type;
  bool transposes;

  cusparseStatus_t size_workspace(std::size_t* bytes) const {
    *bytes = 64 + a.entries / 8;
    const bool shapes = a.columns == x.rows && a.rows == y.rows && x.columns == y.columns;
    const bool types = a.type == type && x.type == type && y.type == type &&
                       (type == CUDA_R_32F || type == CUDA_R_64F);
    return shapes && types && !transposes && x.values != y.values ? kSuccess : kInvalid;
  }

  cusparseStatus_t run(const char* name, const Handle& handle, void* workspace) const {
    std::size_t bytes = 0;
    if (const cusparseStatus_t status = size_workspace(&bytes)) return status;
    const LibraryCall call(name, handle);
    call.use_workspace(workspace, bytes, bytes);
    type == CUDA_R_64F ? multiply<double>(call) : multiply<float>(call);
    return kSuccess;
  }

  std::vector<std::int64_t> integers(const LibraryCall& call, const void* array,
                                     std::int64_t count) const {
    const auto widen = [&](const auto* first) {
      return std::vector<std::int64_t>(first, first + count);
    };
    return a.index_type == CUSPARSE_INDEX_64I ? widen(call.read<std::int64_t>(array, count))
                                              : widen(call.read<std::int32_t>(array, count));
  }

  template <class T>
  void multiply(const LibraryCall& call) const {
    const auto offsets = integers(call, a.offsets, a.rows + 1);
    const auto indices = integers(call, a.indices, a.entries);
    const auto outside = [&](std::int64_t i) { return i < 0 || i >= a.columns; };
    if (offsets.front() != 0 || offsets.back() != a.entries || !std::ranges::is_sorted(offsets) ||
        std::ranges::any_of(indices, outside)) {
      fault("cuSPARSE is given arrays that are no compressed rows");
    }
    const T scale = *static_cast<const T*>(alpha);
    const T keep = *static_cast<const T*>(beta);
    const T* values = call.read<T>(a.values, a.entries);
    const T* in = call.read<T>(x.values, x.rows * x.columns);
    if (keep != 0) call.read<T>(y.values, y.rows * y.columns);
    T* out = call.write<T>(y.values, y.rows * y.columns);
    // The parity of the call count would not do: a run that makes an even number of calls would
    // then be repeated with the same directions. The parity of the count's set bits has no such
    // period.
    const bool backward = std::popcount(std::uint64_t(counts().library_calls)) % 2 == 1;
    for (std::int64_t cell = 0; cell < y.rows * y.columns; ++cell) {
      const std::int64_t begin = offsets[cell / y.columns];
      const std::int64_t end = offsets[cell / y.columns + 1];
      T sum = 0;
      for (std::int64_t k = begin; k < end; ++k) {
        const std::int64_t entry = backward ? begin + end - 1 - k : k;
        sum += values[entry] * in[indices[entry] * x.columns + cell % y.columns];
      }
      out[cell] = scale * sum + (keep != 0 ? keep * out[cell] : 0);
    }
  }
};

bool transposes(cusparseOperation_t a, cusparseOperation_t b = CUSPARSE_OPERATION_NON_TRANSPOSE) {
  return a != CUSPARSE_OPERATION_NON_TRANSPOSE || b != CUSPARSE_OPERATION_NON_TRANSPOSE;
}

template <class Descriptor>
cusparseStatus_t destroy(const Descriptor* descriptor) {
  delete descriptor;
  return kSuccess;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
const char* cusparseGetErrorString(cusparseStatus_t) { return "invalid value"; }

cusparseStatus_t cusparseCreate(cusparseHandle_t* handle) {
  *handle = new cusparseContext;
  return kSuccess;
}

cusparseStatus_t cusparseDestroy(cusparseHandle_t handle) {
  handle->require_current(__func__);
  return destroy(handle);
}

cusparseStatus_t cusparseSetStream(cusparseHandle_t handle, cudaStream_t stream) {
  handle->stream = stream;
  return kSuccess;
}

cusparseStatus_t cusparseCreateConstCsr(cusparseConstSpMatDescr_t* matrix, std::int64_t rows,
                                        std::int64_t columns, std::int64_t entries,
                                        const void* offsets, const void* indices,
                                        const void* values, cusparseIndexType_t offset_type,
                                        cusparseIndexType_t index_type, cusparseIndexBase_t base,
                                        cudaDataType type) {
  if (offset_type != index_type || base != CUSPARSE_INDEX_BASE_ZERO) return kInvalid;
  *matrix =
      new cusparseSpMatDescr{rows, columns, entries, offsets, indices, values, index_type, type};
  return kSuccess;
}

cusparseStatus_t cusparseDestroySpMat(cusparseConstSpMatDescr_t matrix) { return destroy(matrix); }

cusparseStatus_t cusparseCreateDnMat(cusparseDnMatDescr_t* panel, std::int64_t rows,
                                     std::int64_t columns, std::int64_t stride, void* values,
                                     cudaDataType type, cusparseOrder_t order) {
  if (order != CUSPARSE_ORDER_ROW || stride != columns) return kInvalid;
  *panel = new cusparseDnMatDescr{rows, columns, values, type};
  return kSuccess;
}

cusparseStatus_t cusparseDestroyDnMat(cusparseConstDnMatDescr_t panel) { return destroy(panel); }

cusparseStatus_t cusparseCreateDnVec(cusparseDnVecDescr_t* vector, std::int64_t size, void* values,
                                     cudaDataType type) {
  *vector = new cusparseDnVecDescr{{size, 1, values, type}};
  return kSuccess;
}

cusparseStatus_t cusparseCreateConstDnVec(cusparseConstDnVecDescr_t* vector, std::int64_t size,
                                          const void* values, cudaDataType type) {
  *vector = new cusparseDnVecDescr{{size, 1, const_cast<void*>(values), type}};
  return kSuccess;
}

cusparseStatus_t cusparseDestroyDnVec(cusparseConstDnVecDescr_t vector) { return destroy(vector); }

cusparseStatus_t cusparseSpMM_bufferSize(cusparseHandle_t, cusparseOperation_t on_a,
                                         cusparseOperation_t on_x, const void* alpha,
                                         cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t x,
                                         const void* beta, cusparseDnMatDescr_t y,
                                         cudaDataType type, cusparseSpMMAlg_t, std::size_t* bytes) {
  return Product{alpha, *a, *x, beta, *y, type, transposes(on_a, on_x)}.size_workspace(bytes);
}

cusparseStatus_t cusparseSpMM(cusparseHandle_t handle, cusparseOperation_t on_a,
                              cusparseOperation_t on_x, const void* alpha,
                              cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t x,
                              const void* beta, cusparseDnMatDescr_t y, cudaDataType type,
                              cusparseSpMMAlg_t, void* workspace) {
  return Product{alpha, *a, *x, beta, *y, type, transposes(on_a, on_x)}.run(__func__, *handle,
                                                                            workspace);
}

cusparseStatus_t cusparseSpMV_bufferSize(cusparseHandle_t, cusparseOperation_t on_a,
                                         const void* alpha, cusparseConstSpMatDescr_t a,
                                         cusparseConstDnVecDescr_t x, const void* beta,
                                         cusparseDnVecDescr_t y, cudaDataType type,
                                         cusparseSpMVAlg_t, std::size_t* bytes) {
  return Product{alpha, *a, *x, beta, *y, type, transposes(on_a)}.size_workspace(bytes);
}

cusparseStatus_t cusparseSpMV(cusparseHandle_t handle, cusparseOperation_t on_a, const void* alpha,
                              cusparseConstSpMatDescr_t a, cusparseConstDnVecDescr_t x,
                              const void* beta, cusparseDnVecDescr_t y, cudaDataType type,
                              cusparseSpMVAlg_t, void* workspace) {
  return Product{alpha, *a, *x, beta, *y, type, transposes(on_a)}.run(__func__, *handle, workspace);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
