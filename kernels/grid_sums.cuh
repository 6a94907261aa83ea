#pragma once

// Sums over a whole grid, by column, within the kernel that finds their terms. The block that ends
// last adds up the blocks' sums, in an order that does not depend on which one that is.

#include "core/buffer.hpp"
#include "kernels/launch.cuh"

namespace goku::cuda {

/// Up to two waves of blocks on an H100. It fixes the order of sums, so it does not follow the GPU.
inline Index summing_blocks(Index threads) {
  return larger<Index>(1, smaller<Index>(divide_up(threads, kBlockSize), 2048));
}

/// The dynamic shared memory that such a kernel needs.
template <int W>
inline constexpr std::size_t kSummingBytes = sizeof(Sums) * kWarpsPerBlock * W;

/// Adds up the block's values by column. Thread c < W returns column c's.
template <int W>
__device__ Sums sum_across_block(Sums value) {
  Sums* by_warp = shared_memory<Sums>();
  const int thread = int(threadIdx.x);
  const int lane = thread % kWarpSize;
  value = {sum_across_warp<W>(value.first), sum_across_warp<W>(value.second)};
  if (lane < W) by_warp[thread / kWarpSize * W + lane] = value;
  __syncthreads();
  Sums total;
  for (int warp = 0; thread < W && warp < kWarpsPerBlock; ++warp)
    total += by_warp[warp * W + thread];
  return total;
}

/// True in the last block to call it, which then sees all that the others did before their calls.
/// That one sets the count back to 0.
__device__ inline bool arrives_last(unsigned* arrivals) {
  __syncthreads();
  unsigned earlier = 0;
  if (threadIdx.x == 0) {
    asm volatile("atom.acq_rel.gpu.add.u32 %0, [%1], 1;"
                 : "=r"(earlier)
                 : "l"(arrivals)
                 : "memory");
    if (earlier == gridDim.x - 1) *arrivals = 0;
  }
  return __syncthreads_or(int(threadIdx.x == 0 && earlier == gridDim.x - 1)) != 0;
}

template <class Then>
struct GridSums {
  Sums* by_block;
  unsigned* arrivals;
  Then then;

  /// Every thread calls it, with its sum of the column threadIdx.x % W.
  template <int W>
  __device__ void finish(Sums own) const {
    Sums total = sum_across_block<W>(own);
    if (gridDim.x > 1) {
      if (threadIdx.x < W) by_block[blockIdx.x * W + threadIdx.x] = total;
      if (!arrives_last(arrivals)) return;
      total = {};
      for (unsigned i = threadIdx.x; i < gridDim.x * W; i += kBlockSize) total += by_block[i];
      total = sum_across_block<W>(total);
    }
    if (threadIdx.x < W) then(int(threadIdx.x), total);
  }
};

template <int W, class Then>
GridSums<Then> grid_sums(Backend& backend, Index blocks, const Then& then) {
  return {backend.block_sums.reserve<Sums>(backend, blocks * W), backend.arrivals(), then};
}

}  // namespace goku::cuda
