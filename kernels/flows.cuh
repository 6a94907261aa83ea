#pragma once

// A row of Lx as the flow out of a node: the sum of w·(x_u − x_v) over the node's arcs. It is found
// for a pack, which is up to 16 bytes of adjacent columns of a panel. So one read-only load, one
// index and one weight serve up to four columns.

#include "kernels/row_sums.cuh"

namespace goku::cuda {

template <class T, int N = 16 / sizeof(T)>
struct alignas(N * sizeof(T)) Pack {
  static constexpr int kSize = N;
  T at[N];
};

/// The pack of a panel of W columns.
template <class T, int W>
using PackOf = Pack<T, W == 1 ? 1 : 16 / sizeof(T)>;

__device__ inline Pack<float> load_pack(const float* from) {
  const float4 v = __ldg(reinterpret_cast<const float4*>(from));
  return {{v.x, v.y, v.z, v.w}};
}

__device__ inline Pack<double> load_pack(const double* from) {
  const double2 v = __ldg(reinterpret_cast<const double2*>(from));
  return {{v.x, v.y}};
}

template <int W, class T>
__device__ PackOf<T, W> load_pack_of(const T* from) {
  if constexpr (W == 1) {
    return {{__ldg(from)}};
  } else {
    return load_pack(from);
  }
}

/// Computes x + node·W in one instruction, where the compiler would use four.
template <int W, class T>
__device__ const T* row_of(const T* x, Id node) {
  const T* row = nullptr;
  asm("mad.wide.u32 %0, %1, %2, %3;" : "=l"(row) : "r"(node), "n"(int(W * sizeof(T))), "l"(x));
  return row;
}

/// Adds the flow along kCount arcs, kStep apart. All of their loads start before any is used.
template <int kCount, int kStep, int W, class T>
__device__ void add_flows(const Id* neighbour, const T* weight, const T* x, const Pack<T>& own,
                          Pack<T>& sum) {
  Pack<T> other[kCount];
  T w[kCount];
#pragma unroll
  for (Index i = 0; i < kCount; ++i) {
    other[i] = load_pack(row_of<W>(x, __ldg(neighbour + i * kStep)));
    w[i] = __ldg(weight + i * kStep);
  }
#pragma unroll
  for (int i = 0; i < kCount; ++i) {
    for (int k = 0; k < Pack<T>::kSize; ++k) sum.at[k] += w[i] * (own.at[k] - other[i].at[k]);
  }
}

/// The flow along every kStep-th of `count` arcs from `first`, in the pack that starts at `column`.
template <int kStep, class T, int W>
__device__ Pack<T> flow_along(const Flow<T, W>& flow, Index row, int column, Index first,
                              int count) {
  constexpr Index kRun = Index{4} * kStep;
  const T* x = flow.x + column;
  const Id* neighbour = flow.neighbour + first;
  const T* weight = flow.weight + first;
  const Pack<T> own = load_pack(x + row * W);
  Pack<T> sum{};
#pragma unroll 1
  for (; count > 3 * kStep; count -= int(kRun), neighbour += kRun, weight += kRun) {
    add_flows<4, kStep, W>(neighbour, weight, x, own, sum);
  }
#pragma unroll 1
  for (; count > 0; count -= kStep, neighbour += kStep, weight += kStep) {
    add_flows<1, kStep, W>(neighbour, weight, x, own, sum);
  }
  return sum;
}

/// A warp copies this many arcs into shared memory at a time.
inline constexpr int kStagedArcs = 4 * kWarpSize;

template <class T, int W>
struct StagedArcs {
  T weight[kStagedArcs];
  /// x at each arc's far end.
  PackOf<T, W> other[kStagedArcs];
};

/// The flow out of each lane's row, whose arcs are [begin, end), for a panel that is one pack wide.
/// If each thread walked its own row, each of a warp's loads of arcs would touch up to 32 sectors.
/// So the warp reads its rows' arcs together, in order, into shared memory, and each thread sums
/// from there.
///
/// The rows must be consecutive. A long row gets 0 here, since another kernel sums it in segments.
/// The whole warp must call this function.
template <class T, int W>
__device__ PackOf<T, W> flow_of_short_rows(const Flow<T, W>& flow, Index row, Index begin,
                                           Index end) {
  __shared__ StagedArcs<T, W> by_warp[kWarpsPerBlock];
  StagedArcs<T, W>& staged = by_warp[threadIdx.x / kWarpSize];
  const auto own = load_pack_of<W>(flow.x + row * W);
  const int lane = int(threadIdx.x % kWarpSize);
  const unsigned long_rows = __ballot_sync(kWholeWarp, int(end - begin > kLongRow));
  Index next = end - begin > kLongRow ? end : begin;
  PackOf<T, W> sum{};
  for (unsigned open = 0; (open = __ballot_sync(kWholeWarp, int(next < end))) != 0;) {
    // The arcs to copy start at the first arc that is not yet summed, and stop at the next long row
    // at the latest.
    const int first = lowest_lane(open);
    const unsigned later = long_rows >> first << first;
    const Index start = __shfl_sync(kWholeWarp, next, first);
    const Index base = start / kAlignedEntries * kAlignedEntries;
    const Index limit =
        __shfl_sync(kWholeWarp, end, later != 0 ? lowest_lane(later) - 1 : kWarpSize - 1);
    const int stop = int(smaller<Index>(limit - base, kStagedArcs));
#pragma unroll
    for (int step = 0; step < kStagedArcs; step += kWarpSize) {
      if (const int k = step + lane; k >= int(start - base) && k < stop) {
        staged.weight[k] = __ldg(flow.weight + base + k);
        staged.other[k] = load_pack_of<W>(row_of<W>(flow.x, __ldg(flow.neighbour + base + k)));
      }
    }
    __syncwarp();
    if (const Index last = smaller(end, base + stop); next < last) {
      for (int k = int(next - base); k < int(last - base); ++k) {
        const auto other = staged.other[k];
        for (int c = 0; c < W; ++c) sum.at[c] += staged.weight[k] * (own.at[c] - other.at[c]);
      }
      next = last;
    }
    __syncwarp();
  }
  return sum;
}

}  // namespace goku::cuda
