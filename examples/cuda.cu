// Builds a graph on the GPU, rewires it on this program's stream, and multiplies by the result's
// Laplacian with cuSPARSE. The graph never visits the host. An argument sets its number of nodes.

#include <cusparse.h>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/inner_product.h>
#include <thrust/tabulate.h>

#include <cstdint>
#include <goku/goku.hpp>
#include <iostream>
#include <stdexcept>
#include <string>

namespace {

/// Edges 2u and 2u + 1 join u to the next two nodes of a ring.
struct End {
  int nodes;
  bool far;
  __host__ __device__ int operator()(int edge) const {
    return far ? (edge / 2 + 1 + edge % 2) % nodes : edge / 2;
  }
};

struct Ramp {
  int nodes;
  __host__ __device__ double operator()(int node) const { return double(node) / nodes; }
};

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

void check(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS) throw std::runtime_error(cusparseGetErrorString(status));
}

/// xᵀLx.
double energy(const goku::DeviceSparseMatrix& laplacian, const thrust::device_vector<double>& x,
              cudaStream_t stream) {
  const auto on_stream = thrust::cuda::par.on(stream);
  // A device_vector is filled on the default stream, which this one waits for.
  thrust::device_vector<double> y(x.size());

  cusparseHandle_t handle = nullptr;
  cusparseConstSpMatDescr_t matrix = nullptr;
  cusparseConstDnVecDescr_t in = nullptr;
  cusparseDnVecDescr_t out = nullptr;
  const std::int64_t n = laplacian.rows;
  check(cusparseCreate(&handle));
  check(cusparseSetStream(handle, stream));
  check(cusparseCreateConstCsr(&matrix, n, n, std::ssize(laplacian.values),
                               laplacian.offsets.data(), laplacian.indices.data(),
                               laplacian.values.data(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                               CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
  check(cusparseCreateConstDnVec(&in, n, x.data().get(), CUDA_R_64F));
  check(cusparseCreateDnVec(&out, n, y.data().get(), CUDA_R_64F));

  const double one = 1;
  const double zero = 0;
  std::size_t bytes = 0;
  check(cusparseSpMV_bufferSize(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, in, &zero,
                                out, CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, &bytes));
  thrust::device_vector<char> workspace(bytes);
  check(cusparseSpMV(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, in, &zero, out,
                     CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, workspace.data().get()));
  const double total = thrust::inner_product(on_stream, x.begin(), x.end(), y.begin(), 0.0);

  check(cusparseDestroyDnVec(out));
  check(cusparseDestroyDnVec(in));
  check(cusparseDestroySpMat(matrix));
  check(cusparseDestroy(handle));
  return total;
}

void run(int nodes, cudaStream_t stream) {
  const goku::Context context({.device = goku::Device::cuda, .stream = stream});
  const auto on_stream = thrust::cuda::par.on(stream);
  thrust::device_vector<int> sources(std::size_t{2} * nodes);
  thrust::device_vector<int> targets(sources.size());
  thrust::device_vector<double> x(nodes);
  thrust::tabulate(on_stream, sources.begin(), sources.end(), End{nodes, false});
  thrust::tabulate(on_stream, targets.begin(), targets.end(), End{nodes, true});
  thrust::tabulate(on_stream, x.begin(), x.end(), Ramp{nodes});

  const goku::DeviceGraphView ring{nodes, std::ssize(sources), sources.data().get(),
                                   targets.data().get()};
  const goku::DeviceRewired result = goku::rewire(context, ring);
  std::cout << result.report.added << " edges are new; a ramp's energy goes from "
            << energy(goku::laplacian(context, ring), x, stream) << " to "
            << energy(goku::laplacian(context, result.graph.view()), x, stream) << '\n';
}

}  // namespace

int main(int argc, char** argv) try {
  if (goku::Context().device() != goku::Device::cuda) {
    std::cout << "skipped: there is no GPU\n";
    return 0;
  }
  cudaStream_t stream = nullptr;
  check(cudaStreamCreate(&stream));
  // The stream must outlive the context and its results.
  run(argc > 1 ? std::stoi(argv[1]) : 100'000, stream);
  check(cudaStreamDestroy(stream));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
