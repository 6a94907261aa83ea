#pragma once

// sum_rows for a Laplacian's product with a panel. A thread sums 16 bytes of a row's columns, so
// one read-only load of 128 bits, one index and one weight serve up to four of them.

#include <type_traits>

#include "kernels/row_sums.cuh"

namespace goku::cuda {

template <class T>
struct alignas(16) Pack {
  static constexpr int kSize = 16 / sizeof(T);
  T at[kSize];
};

__device__ inline Pack<float> load_pack(const float* from) {
  const float4 v = __ldg(reinterpret_cast<const float4*>(from));
  return {{v.x, v.y, v.z, v.w}};
}

__device__ inline Pack<double> load_pack(const double* from) {
  const double2 v = __ldg(reinterpret_cast<const double2*>(from));
  return {{v.x, v.y}};
}

/// x + node·W in one instruction. The compiler would take four.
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

template <class T, int W>
static __global__ void __launch_bounds__(kBlockSize)
    multiply_segments(Index count, const Segment* segments, const Flow<T, W> flow, T* slots) {
  constexpr int kAcross = W / Pack<T>::kSize;
  const Index i = thread_in_grid() / kWarpSize;
  if (i >= count) return;
  const Segment segment = segments[i];
  const int lane = int(threadIdx.x % kWarpSize);
  const int column = lane % kAcross * Pack<T>::kSize;
  const Index first = segment.begin + lane / kAcross;
  Pack<T> sum =
      flow_along<kWarpSize / kAcross>(flow, segment.row, column, first, int(segment.end - first));
  for (T& value : sum.at) value = sum_across_warp<kAcross>(value);
  if (lane < kAcross) *reinterpret_cast<Pack<T>*>(slots + segment.slot * W + column) = sum;
}

struct NoTotals {};

template <int W>
NoTotals grid_sums(Backend&, Index) {
  return {};
}

/// A warp's sums pass through shared memory, so that `finish` gets neighbouring cells in
/// neighbouring threads, and a thread keeps to one column.
template <class T, int W, class Finish, class Totals>
static __global__ void __launch_bounds__(kBlockSize)
    multiply_rows(Index rows, const Index* offsets, const T* slots, const Flow<T, W> flow,
                  const Finish finish, const Totals totals) {
  constexpr int kSize = Pack<T>::kSize;
  __shared__ Pack<T> staged[kBlockSize];
  const int lane = int(threadIdx.x % kWarpSize);
  Sums total;
  for (Index first = (thread_in_grid() - lane) * kSize; first < rows * W;
       first += Index{gridDim.x} * kBlockSize * kSize) {
    if (const Index row = (first + Index{lane} * kSize) / W; row < rows) {
      const int column = lane * kSize % W;
      const Index begin = __ldg(offsets + row);
      const Index end = __ldg(offsets + row + 1);
      Pack<T> sum{};
      if (end - begin <= kLongRow) {
        sum = flow_along<1>(flow, row, column, begin, int(end - begin));
      } else {
        const Cut cut(begin, end);
#pragma unroll 4
        for (Index slot = cut.first_slot; slot < cut.first_slot + cut.count; ++slot) {
          const Pack<T> part = load_pack(slots + slot * W + column);
          for (int k = 0; k < kSize; ++k) sum.at[k] += part.at[k];
        }
      }
      staged[threadIdx.x] = sum;
    }
    __syncwarp();
    for (int cell = lane; cell < kWarpSize * kSize && first + cell < rows * W; cell += kWarpSize) {
      const T sum = staged[threadIdx.x - lane + cell / kSize].at[cell % kSize];
      if constexpr (std::is_same_v<Totals, NoTotals>) {
        finish((first + cell) / W, lane % W, sum);
      } else {
        total += finish((first + cell) / W, lane % W, sum);
      }
    }
    __syncwarp();
  }
  if constexpr (!std::is_same_v<Totals, NoTotals>) totals.template finish<W>(total);
}

template <class T, class... Finish>
void sum_flows(Backend& backend, const Rows& rows, const Flow<T, 1>& flow,
               const Finish&... finish) {
  sum_rows<T, 1>(backend, rows, flow, finish...);
}

template <class T, int W, class Finish, class... Then>
  requires(W > 1)
void sum_flows(Backend& backend, const Rows& rows, const Flow<T, W>& flow, const Finish& finish,
               const Then&... then) {
  T* slots = backend.segment_sums.reserve<T>(backend, rows.slots() * W);
  const Index count = rows.segments.size();
  launch(backend, "multiply_segments", multiply_segments<T, W>, divide_up(count, kWarpsPerBlock), 0,
         count, rows.segments.data(), flow, slots);
  const Index blocks = summing_blocks(rows.count * W / Pack<T>::kSize);
  auto totals = grid_sums<W>(backend, blocks, then...);
  launch(backend, "multiply_rows", multiply_rows<T, W, Finish, decltype(totals)>, blocks,
         kSummingBytes<W>, rows.count, rows.offsets.data(), slots, flow, finish, totals);
}

}  // namespace goku::cuda
