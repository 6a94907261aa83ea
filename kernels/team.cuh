#pragma once

// A team of one warp, in a block of its own.

#include "core/ranked.hpp"
#include "kernels/launch.cuh"
#include "kernels/loops.cuh"

namespace goku::cuda {

/// Operations wait before they write too, as other lanes may still be reading.
struct Team {
  int lane;

  template <class F>
  __device__ void each(int count, const F& f) const {
    __syncthreads();
    for (int i = lane; i < count; i += kWarpSize) f(i);
    __syncthreads();
  }
  template <class F>
  __device__ void once(const F& f) const {
    each(1, [&](int) { f(); });
  }
  template <class F>
  __device__ double sum(int count, const F& f) const {  // NOLINT(modernize-use-nodiscard)
    double total = 0;
    each(count, [&](int i) { total += f(i); });
    return sum_across_warp<1>(total);
  }
  template <class F>
  __device__ void lanes(int length, const F& f) const {
    for (int j = lane; j < padded(length); j += kWarpSize) f(j);
  }
  /// A bitonic network whose every exchange is upward, so that it needs no padding.
  __device__ void sort(Ranked* items, int count, int /*needed*/) const {
    for (int run = 2; run < 2 * count; run *= 2) {
      for (int distance = run / 2; distance > 0; distance /= 2) {
        each(count, [&](int i) {
          const int other = i ^ (distance == run / 2 ? run - 1 : distance);
          if (other < i || other >= count || !(items[other] < items[i])) return;
          const Ranked held = items[i];
          items[i] = items[other];
          items[other] = held;
        });
      }
    }
  }
};

/// Workspaces are in shared memory, unless `spill` has `room` bytes for each block.
template <class F>
static __global__ void __launch_bounds__(kWarpSize)
    run_teams(Index count, const Id* items, unsigned char* spill, Index room, const F f) {
  unsigned char* memory =
      spill != nullptr ? spill + blockIdx.x * room : shared_memory<unsigned char>();
  for (Index k = blockIdx.x; k < count; k += gridDim.x) f(Team{int(threadIdx.x)}, items[k], memory);
}

}  // namespace goku::cuda
