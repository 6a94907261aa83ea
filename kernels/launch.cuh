#pragma once

#include <cstddef>
#include <type_traits>

#include "core/types.hpp"
#include "kernels/backend.hpp"

namespace goku::cuda {

inline constexpr int kWarpSize = 32;
inline constexpr unsigned kWholeWarp = 0xFFFFFFFFU;
inline constexpr int kBlockSize = 256;
inline constexpr int kWarpsPerBlock = kBlockSize / kWarpSize;

/// Queues a kernel. An empty grid is skipped.
template <int kThreads = kBlockSize, class... Parameters>
void launch(Backend& backend, const char* name, void (*kernel)(Parameters...), Index blocks,
            std::size_t shared_bytes, const std::type_identity_t<Parameters>&... arguments) {
  if (blocks == 0) return;
  void* pointers[] = {const_cast<void*>(static_cast<const void*>(&arguments))...};
  backend.launch(
      {name, reinterpret_cast<const void*>(kernel), blocks, kThreads, shared_bytes, pointers});
}

/// The block's shared memory, of the size given to launch().
template <class T>
__device__ T* shared_memory() {
  extern __shared__ __align__(16) unsigned char shared_bytes[];
  return reinterpret_cast<T*>(shared_bytes);
}

__device__ inline Index thread_in_grid() { return Index{blockIdx.x} * kBlockSize + threadIdx.x; }

/// The first lane of a mask that is not empty.
__device__ inline int lowest_lane(unsigned lanes) { return __popc(~lanes & (lanes - 1)); }

/// Each lane gets the sum over the lanes whose numbers equal its own modulo W. The whole warp must
/// call this function.
template <int W, class T>
__device__ T sum_across_warp(T value) {
  for (int distance = kWarpSize / 2; distance >= W; distance /= 2) {
    value += __shfl_xor_sync(kWholeWarp, value, distance);
  }
  return value;
}

}  // namespace goku::cuda
