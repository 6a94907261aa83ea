#pragma once

// A team is a block: one warp for a small problem, and several for a larger one.

#include "core/ranked.hpp"
#include "kernels/launch.cuh"
#include "kernels/loops.cuh"

namespace goku::cuda {

inline constexpr int kLargestTeam = 128;

/// Each operation synchronises the block before it writes as well as after, since other threads of
/// the team may still be reading.
struct Team {
  int member;
  int size;
  /// Shared memory for a number from each warp.
  double* by_warp;

  template <class F>
  __device__ void each(int count, const F& f) const {
    __syncthreads();
    for (int i = member; i < count; i += size) f(i);
    __syncthreads();
  }
  template <class F>
  __device__ void once(const F& f) const {
    each(1, [&](int) { f(); });
  }
  template <class F>
  __device__ double sum(int count, const F& f) const {  // NOLINT(modernize-use-nodiscard)
    double total = 0;
    __syncthreads();
    for (int i = member; i < count; i += size) total += f(i);
    share(sum_across_warp<1>(total));
    return sum_of_warps(size / kWarpSize);
  }
  template <class F>
  __device__ int select(int count, Id* out, const F& holds) const {
    int found = 0;
    for (int first = 0; first < count; first += size) {
      __syncthreads();
      const bool own = first + member < count && holds(first + member);
      const unsigned votes = __ballot_sync(kWholeWarp, int(own));
      share(__popc(votes));
      const int before =
          int(sum_of_warps(member / kWarpSize)) + __popc(votes & ((1U << member % kWarpSize) - 1));
      if (own) out[found + before] = first + member;
      found += int(sum_of_warps(size / kWarpSize));
    }
    __syncthreads();
    return found;
  }
  template <class F>
  __device__ void lanes(int length, const F& f) const {
    for (int j = member; j < padded(length); j += size) f(j);
  }
  /// A bitonic sorting network in which every exchange puts the smaller item first, so that `count`
  /// need not be padded to a power of two.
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

 private:
  __device__ void share(double of_warp) const {
    if (member % kWarpSize == 0) by_warp[member / kWarpSize] = of_warp;
    __syncthreads();
  }
  [[nodiscard]] __device__ double sum_of_warps(int count) const {
    double total = 0;
    for (int warp = 0; warp < count; ++warp) total += by_warp[warp];
    return total;
  }
};

/// If `spill` is null, a team's workspace is in shared memory. Otherwise each block uses `room`
/// bytes of `spill`.
template <class F>
static __global__ void __launch_bounds__(kLargestTeam)
    run_teams(Index count, const Id* items, unsigned char* spill, Index room, const F f) {
  __shared__ double by_warp[kLargestTeam / kWarpSize];
  unsigned char* memory =
      spill != nullptr ? spill + blockIdx.x * room : shared_memory<unsigned char>();
  const Team team{int(threadIdx.x), int(blockDim.x), by_warp};
  for (Index k = blockIdx.x; k < count; k += gridDim.x) f(team, items[k], memory);
}

}  // namespace goku::cuda
