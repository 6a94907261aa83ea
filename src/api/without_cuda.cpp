#include "api/engine.hpp"
#include "api/gpu.hpp"
#include "goku/error.hpp"

namespace goku::detail {
namespace {

[[noreturn]] void refuse() {
  throw DeviceError("no usable GPU: this build of goku has no CUDA support");
}

}  // namespace

Engine make_cuda_engine(const ContextOptions&) { refuse(); }

GpuDescription describe_gpu() { refuse(); }

}  // namespace goku::detail
