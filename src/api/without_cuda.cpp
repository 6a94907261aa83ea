#include "api/calls.hpp"
#include "core/gpu_description.hpp"
#include "goku/error.hpp"

namespace goku::detail {
namespace {

[[noreturn]] void refuse() {
  throw DeviceError(
      "no usable GPU: this build of goku has no CUDA support, as " GOKU_WHY_NO_CUDA
      "; put the nvcc of CUDA 12.6 Update 2 or later on PATH, and build it again with "
      "-DGOKU_CUDA=ON, or with pip install --force-reinstall --no-cache-dir");
}

}  // namespace

Processor make_cuda_processor(const ContextOptions&) { refuse(); }

GpuDescription describe_gpu() { refuse(); }

bool has_cuda_driver() { return false; }

void load_cuda_libraries(SparseProduct) { refuse(); }

}  // namespace goku::detail
