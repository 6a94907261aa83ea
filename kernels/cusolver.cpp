// Dense symmetric matrices, by cuSOLVER. It is column-major: its lower triangle is our upper one,
// and its eigenvector columns are our rows.

#include "kernels/cusolver.hpp"

#include <algorithm>
#include <vector>

#include "kernels/backend.hpp"
#include "kernels/check.hpp"
#include "kernels/gpu.hpp"

namespace goku::cuda {
namespace {

using cuda::check;  // NOLINT(misc-unused-using-decls): the overload below would hide it.

constexpr cublasFillMode_t kLower = CUBLAS_FILL_MODE_LOWER;

void check(cusolverStatus_t status, const char* what) {
  if (status != CUSOLVER_STATUS_SUCCESS) {
    throw DeviceError(text("cuSOLVER's ", what, " failed with status ", static_cast<int>(status)));
  }
}

/// Whether `count` of cuSOLVER's `info` codes all report success.
bool succeeded(const Backend& backend, const int* device_info, Index count) {
  std::vector<int> info(count);
  backend.copy_to_host(info.data(), device_info, count * sizeof(int));
  return std::ranges::all_of(info, [](int code) { return code == 0; });
}

}  // namespace

class Cusolver : public CusolverFunctions {
 public:
  explicit Cusolver(Stream stream) {
    cusolverDnHandle_t new_handle = nullptr;
    check(cusolverDnCreate(&new_handle), "start");
    handle = own_on_current_gpu(new_handle, cusolverDnDestroy);
    check(cusolverDnSetStream(new_handle, stream), "SetStream");
    cusolverDnParams_t new_params = nullptr;
    check(cusolverDnCreateParams(&new_params), "CreateParams");
    params.reset(new_params, cusolverDnDestroyParams);
  }

  std::shared_ptr<cusolverDnContext> handle;
  std::shared_ptr<cusolverDnParams> params;
};

bool Backend::invert_triangle(Index n, const Buffer<double>& matrix) {
  if (!cusolver_) cusolver_ = std::make_shared<Cusolver>(stream_);
  const Cusolver& api = *cusolver_;
  cusolverDnHandle_t handle = api.handle.get();
  const int size = static_cast<int>(n);
  double* a = matrix.data();

  int to_factor = 0;
  int to_invert = 0;
  check(api.cusolverDnDpotrf_bufferSize(handle, kLower, size, a, size, &to_factor), "potrf");
  check(api.cusolverDnDpotri_bufferSize(handle, kLower, size, a, size, &to_invert), "potri");
  const int length = std::max({to_factor, to_invert, 1});
  // The plan counts only the matrix. The workspace is half a megabyte at any size, and is left out,
  // as the handle's memory is.
  memory.require("cuSOLVER's inverse", double(n * n) * sizeof(double));
  const Buffer<double> work(allocate(length * sizeof(double)), length);
  const Buffer<int> info(allocate(2 * sizeof(int)), 2);
  check(cudaMemsetAsync(info.data(), 0, 2 * sizeof(int), stream_), "clearing a status");

  check(api.cusolverDnDpotrf(handle, kLower, size, a, size, work.data(), length, info.data()),
        "potrf");
  // If the factorisation failed, this call works on garbage. That is rare, and cheaper than reading
  // the status between the two calls.
  check(api.cusolverDnDpotri(handle, kLower, size, a, size, work.data(), length, info.data() + 1),
        "potri");
  return succeeded(*this, info.data(), 2);
}

void Backend::diagonalize(Index n, const Buffer<double>& matrices, const Buffer<double>& values,
                          bool vectors) {
  if (!cusolver_) cusolver_ = std::make_shared<Cusolver>(stream_);
  const Cusolver& api = *cusolver_;
  const cusolverEigMode_t mode = vectors ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR;
  const auto workspace_for = [&](Index first, Index batch) {
    std::pair<std::size_t, std::size_t> bytes;
    check(api.cusolverDnXsyevBatched_bufferSize(api.handle.get(), api.params.get(), mode, kLower, n,
                                                CUDA_R_64F, matrices.data() + first * n * n, n,
                                                CUDA_R_64F, values.data() + first * n, CUDA_R_64F,
                                                &bytes.first, &bytes.second, batch),
          "syevBatched");
    return bytes;
  };
  const Index total = values.size() / n;
  // n·n·batch must stay below 2³¹. The workspace may take half a megabyte for each matrix.
  // Batches of 40,000 are reported to be refused.
  Index most = std::clamp<Index>((Index{1} << 24) / (n * n), 1, std::clamp<Index>(total, 1, 8192));
  while (most > 1 && double(workspace_for(0, most).first) > memory.workspace_bytes()) {
    most = divide_up(most, 2);
  }
  for (Index first = 0; first < total; first += most) {
    const Index batch = std::min(most, total - first);
    double* a = matrices.data() + first * n * n;
    double* w = values.data() + first * n;
    const auto [device_bytes, host_bytes] = workspace_for(first, batch);
    memory.require("cuSOLVER's eigensolver",
                   double(device_bytes + matrices.size() * sizeof(double)));
    const auto device_work = allocate(larger<std::size_t>(device_bytes, 1));
    // The eigensolver of CUDA 12.6 is reported to give wrong vectors unless its workspace starts as
    // zeros.
    check(cudaMemsetAsync(device_work.get(), 0, device_bytes, stream_), "clearing a workspace");
    std::vector<std::byte> host_work(host_bytes);
    const Buffer<int> info(allocate(batch * sizeof(int)), batch);
    check(
        api.cusolverDnXsyevBatched(api.handle.get(), api.params.get(), mode, kLower, n, CUDA_R_64F,
                                   a, n, CUDA_R_64F, w, CUDA_R_64F, device_work.get(), device_bytes,
                                   host_work.data(), host_bytes, info.data(), batch),
        "syevBatched");
    if (!succeeded(*this, info.data(), batch)) {
      throw ConvergenceError("a dense eigenproblem did not converge");
    }
  }
}

}  // namespace goku::cuda
