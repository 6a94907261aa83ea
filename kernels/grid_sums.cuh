#pragma once

// Sums by column over a whole grid, within the same kernel that computes their terms. The block
// that ends last adds up the blocks' sums, in an order that does not depend on which block is last.

#include "core/buffer.hpp"
#include "kernels/launch.cuh"

namespace goku::cuda {

/// The number of blocks for a summing kernel: at most two waves on an H100. The number decides the
/// order of the sums, so it is the same on every GPU.
inline Index summing_blocks(Index threads) {
  return larger<Index>(1, smaller<Index>(divide_up(threads, kBlockSize), 2048));
}

/// The dynamic shared memory that a summing kernel needs.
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

/// Returns true in the last block to call this function. That block then sees all that the other
/// blocks wrote before their calls, and sets `arrivals` back to 0.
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

  /// Every thread of the grid must call this, with its own sum for the column threadIdx.x % W.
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
