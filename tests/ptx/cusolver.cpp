// A stand-in for cuSOLVER. It requires of callers what the documentation states, and overwrites
// with garbage any memory whose contents the documentation leaves open.

#include <cusolverDn.h>

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

#include "tests/ptx/call.hpp"

using namespace goku::ptx;
using Eigen::MatrixXd;

struct cusolverDnContext : Handle {};
struct cusolverDnParams {};

namespace {

constexpr cusolverStatus_t kSuccess = CUSOLVER_STATUS_SUCCESS;
constexpr cusolverStatus_t kInvalid = CUSOLVER_STATUS_INVALID_VALUE;

bool is_lower_square(cublasFillMode_t triangle, std::int64_t n, std::int64_t lda) {
  return triangle == CUBLAS_FILL_MODE_LOWER && n >= 0 && lda == std::max<std::int64_t>(1, n);
}

/// The real workspace sizes are not documented. These are what the real library answers, in
/// doubles, and real_libraries_test.cpp checks them against that library.
int factor_workspace(int n) { return 16 + std::max(4, (n + 63) / 64 * ((n + 63) / 64) * 2); }
int inverse_workspace(int) { return 65'536; }

/// The real library seems to need half a megabyte for each matrix, however small.
std::size_t eigen_workspace(std::int64_t n, std::int64_t batch) {
  return std::size_t(batch) * ((std::size_t{1} << 19) + 16 * n * n);
}
constexpr std::size_t kHostWorkspace = 64;

/// The lower triangle of a matrix, with zeros above. The caller's other triangle becomes NaN.
MatrixXd take_lower(const LibraryCall& call, double* matrix, std::int64_t n) {
  MatrixXd lower = MatrixXd::Zero(n, n);
  for (std::int64_t j = 0; j < n; ++j) {
    std::copy_n(call.read<double>(matrix + j * n + j, n - j), n - j, &lower(j, j));
    std::fill_n(call.write<double>(matrix + j * n, j), j, std::nan(""));
  }
  return lower;
}

void put_lower(const LibraryCall& call, const MatrixXd& lower, double* matrix) {
  for (std::int64_t j = 0, n = lower.rows(); j < n; ++j) {
    std::copy_n(&lower(j, j), n - j, call.write<double>(matrix + j * n + j, n - j));
  }
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t* handle) {
  *handle = new cusolverDnContext;
  return kSuccess;
}

cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle) {
  handle->require_current(__func__);
  delete handle;
  return kSuccess;
}

cusolverStatus_t cusolverDnSetStream(cusolverDnHandle_t handle, cudaStream_t stream) {
  handle->stream = stream;
  return kSuccess;
}

cusolverStatus_t cusolverDnCreateParams(cusolverDnParams_t* params) {
  *params = new cusolverDnParams;
  return kSuccess;
}

cusolverStatus_t cusolverDnDestroyParams(cusolverDnParams_t params) {
  delete params;
  return kSuccess;
}

cusolverStatus_t cusolverDnDpotrf_bufferSize(cusolverDnHandle_t, cublasFillMode_t triangle, int n,
                                             double*, int lda, int* length) {
  *length = factor_workspace(n);
  return is_lower_square(triangle, n, lda) ? kSuccess : kInvalid;
}

cusolverStatus_t cusolverDnDpotrf(cusolverDnHandle_t handle, cublasFillMode_t triangle, int n,
                                  double* matrix, int lda, double* workspace, int length,
                                  int* info) {
  if (!is_lower_square(triangle, n, lda)) return kInvalid;
  const LibraryCall call(__func__, *handle);
  call.use_workspace(workspace, length * sizeof(double), factor_workspace(n) * sizeof(double));
  const Eigen::LLT<MatrixXd> cholesky(take_lower(call, matrix, n));
  put_lower(call, cholesky.matrixLLT(), matrix);
  *call.write<int>(info, 1) = cholesky.info() == Eigen::Success ? 0 : 1;
  return kSuccess;
}

cusolverStatus_t cusolverDnDpotri_bufferSize(cusolverDnHandle_t, cublasFillMode_t triangle, int n,
                                             double*, int lda, int* length) {
  *length = inverse_workspace(n);
  return is_lower_square(triangle, n, lda) ? kSuccess : kInvalid;
}

cusolverStatus_t cusolverDnDpotri(cusolverDnHandle_t handle, cublasFillMode_t triangle, int n,
                                  double* matrix, int lda, double* workspace, int length,
                                  int* info) {
  if (!is_lower_square(triangle, n, lda)) return kInvalid;
  const LibraryCall call(__func__, *handle);
  call.use_workspace(workspace, length * sizeof(double), inverse_workspace(n) * sizeof(double));
  MatrixXd inverse = MatrixXd::Identity(n, n);
  take_lower(call, matrix, n).triangularView<Eigen::Lower>().solveInPlace(inverse);
  put_lower(call, inverse.transpose() * inverse, matrix);
  *call.write<int>(info, 1) = 0;
  return kSuccess;
}

cusolverStatus_t cusolverDnXsyevBatched_bufferSize(
    cusolverDnHandle_t, cusolverDnParams_t, cusolverEigMode_t, cublasFillMode_t triangle,
    std::int64_t n, cudaDataType matrix_type, const void*, std::int64_t lda,
    cudaDataType value_type, const void*, cudaDataType compute_type, std::size_t* device_bytes,
    std::size_t* host_bytes, std::int64_t batch) {
  *device_bytes = eigen_workspace(n, batch);
  *host_bytes = kHostWorkspace;
  const bool doubles =
      matrix_type == CUDA_R_64F && value_type == CUDA_R_64F && compute_type == CUDA_R_64F;
  const bool fits = batch > 0 && n * lda * batch < std::int64_t{1} << 31;
  return is_lower_square(triangle, n, lda) && doubles && fits ? kSuccess : kInvalid;
}

cusolverStatus_t cusolverDnXsyevBatched(cusolverDnHandle_t handle, cusolverDnParams_t params,
                                        cusolverEigMode_t mode, cublasFillMode_t triangle,
                                        std::int64_t n, cudaDataType matrix_type, void* matrices,
                                        std::int64_t lda, cudaDataType value_type, void* values,
                                        cudaDataType compute_type, void* workspace,
                                        std::size_t device_bytes, void* host_workspace,
                                        std::size_t host_bytes, int* info, std::int64_t batch) {
  std::size_t needed = 0;
  std::size_t host_needed = 0;
  if (const auto status = cusolverDnXsyevBatched_bufferSize(
          handle, params, mode, triangle, n, matrix_type, matrices, lda, value_type, values,
          compute_type, &needed, &host_needed, batch)) {
    return status;
  }
  const LibraryCall call(__func__, *handle);
  if (host_bytes < host_needed) fault(__func__, " has a short workspace on the host");
  std::fill_n(static_cast<char*>(host_workspace), host_needed, -1);
  // The eigensolver of CUDA 12.6 is reported to give wrong vectors unless its workspace starts as
  // zeros.
  const bool zeroed = *call.read<std::uint64_t>(workspace, 1) == 0;
  call.use_workspace(workspace, device_bytes, needed);
  for (std::int64_t b = 0; b < batch; ++b) {
    double* matrix = static_cast<double*>(matrices) + b * n * n;
    const bool vectors = mode == CUSOLVER_EIG_MODE_VECTOR;
    const Eigen::SelfAdjointEigenSolver<MatrixXd> solver(
        take_lower(call, matrix, n), vectors ? Eigen::ComputeEigenvectors : Eigen::EigenvaluesOnly);
    *call.write<int>(info + b, 1) = solver.info() == Eigen::Success ? 0 : 1;
    std::ranges::copy(solver.eigenvalues(),
                      call.write<double>(static_cast<double*>(values) + b * n, n));
    double* out = call.write<double>(matrix, n * n);
    std::fill_n(out, n * n, std::nan(""));
    if (vectors && zeroed) std::copy_n(solver.eigenvectors().data(), n * n, out);
  }
  return kSuccess;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
