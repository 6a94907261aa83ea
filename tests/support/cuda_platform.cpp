#include <cuda_runtime_api.h>

#include <cstdlib>
#include <stdexcept>

#include "core/gpu_description.hpp"
#include "goku/error.hpp"
#include "kernels/check.hpp"
#include "tests/support/device.hpp"
#include "tests/support/platform.hpp"

namespace goku::test {
namespace {

SparseProduct product = SparseProduct::fused;

}  // namespace

std::string choose_variant(const std::string& name) {
  if (name == "cusparse") {
    product = SparseProduct::cusparse;
  } else if (!name.empty() && name != "fused") {
    throw std::invalid_argument("the variants are fused and cusparse");
  }
  try {
    make_context();
  } catch (const DeviceError& error) {
    return error.what();
  }
  return "";
}

// Small graphs reach the sparse product and multigrid only without the dense paths.
ContextOptions context_options() {
  return {.device = Device::cuda, .product = product, .direct = product == SparseProduct::fused};
}

Context make_context(const ContextOptions& options) { return Context(options); }

bool is_slow() {
  static const bool slow = detail::describe_gpu().name == "PTX executor" &&
                           std::getenv("GOKU_TEST_FULL_SIZE") == nullptr;
  return slow;
}

void* device_allocate(std::size_t bytes, Stream stream) {
  void* memory = nullptr;
  cuda::check(cudaMallocAsync(&memory, bytes, stream), "a test's allocation");
  return memory;
}

void device_free(void* memory, Stream stream) { cudaFreeAsync(memory, stream); }

void device_copy(void* to, const void* from, std::size_t bytes) {
  cuda::check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault), "a test's copy");
  // From pageable memory, cudaMemcpy may return before the bytes have arrived.
  cuda::check(cudaStreamSynchronize(nullptr), "a test's copy");
}

std::shared_ptr<CUstream_st> make_stream() {
  Stream stream = nullptr;
  cuda::check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "a test's stream");
  return {stream, cudaStreamDestroy};
}

}  // namespace goku::test
