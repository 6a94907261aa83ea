#include "kernels/gpu.hpp"

namespace goku::cuda {

static __global__ void do_nothing() {}

const void* empty_kernel() { return reinterpret_cast<const void*>(do_nothing); }

}  // namespace goku::cuda
