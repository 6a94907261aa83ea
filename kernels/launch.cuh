#pragma once

#include <cstddef>

#include "core/types.hpp"
#include "kernels/backend.hpp"
#include "kernels/check.hpp"

namespace goku::cuda {

inline constexpr int kWarpSize = 32;
inline constexpr int kBlockSize = 256;
inline constexpr int kWarpsPerBlock = kBlockSize / kWarpSize;

/// Queues a kernel. An empty grid is skipped.
template <int kThreads = kBlockSize, class... Parameters, class... Arguments>
void launch(Backend& backend, const char* name, void (*kernel)(Parameters...), Index blocks,
            std::size_t shared_bytes, const Arguments&... arguments) {
  if (blocks == 0) return;
  kernel<<<static_cast<unsigned>(blocks), kThreads, shared_bytes, backend.stream()>>>(arguments...);
  check(cudaGetLastError(), name);
}

/// The block's shared memory, of the size given to launch().
template <class T>
__device__ T* shared_memory() {
  extern __shared__ __align__(16) unsigned char shared_bytes[];
  return reinterpret_cast<T*>(shared_bytes);
}

__device__ inline Index thread_in_grid() { return Index{blockIdx.x} * kBlockSize + threadIdx.x; }

/// The sum over the lanes that are equal modulo W, in all of them. The whole warp must call it.
template <int W, class T>
__device__ T sum_across_warp(T value) {
  for (int distance = kWarpSize / 2; distance >= W; distance /= 2) {
    value += __shfl_xor_sync(0xFFFFFFFFU, value, distance);
  }
  return value;
}

}  // namespace goku::cuda
