#pragma once

// sum_rows for a Laplacian's product with a panel. A thread sums one pack of a row's columns.

#include <type_traits>

#include "kernels/flows.cuh"

namespace goku::cuda {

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

/// A warp's sums pass through shared memory, so that neighbouring threads call `finish` on
/// neighbouring cells, and each thread always has the same column.
template <class T, int W, class Finish, class Totals>
static __global__ void __launch_bounds__(kBlockSize)
    multiply_rows(Index rows, const Index* offsets, const T* slots, const Flow<T, W> flow,
                  const Finish finish, const Totals totals) {
  constexpr int kSize = PackOf<T, W>::kSize;
  __shared__ PackOf<T, W> staged[kBlockSize];
  const int lane = int(threadIdx.x % kWarpSize);
  Sums total;
  for (Index first = (thread_in_grid() - lane) * kSize; first < rows * W;
       first += Index{gridDim.x} * kBlockSize * kSize) {
    // Past the last row, a lane has no arcs.
    const Index row = (first + Index{lane} * kSize) / W;
    const int column = lane * kSize % W;
    const Index begin = __ldg(offsets + smaller(row, rows));
    const Index end = __ldg(offsets + smaller(row + 1, rows));
    PackOf<T, W> sum{};
    if constexpr (kSize == W) {
      sum = flow_of_short_rows(flow, smaller(row, rows - 1), begin, end);
    } else if (row < rows && end - begin <= kLongRow) {
      sum = flow_along<1>(flow, row, column, begin, int(end - begin));
    }
    if (end - begin > kLongRow) {
      const Cut cut(begin, end);
#pragma unroll 4
      for (Index slot = cut.first_slot; slot < cut.first_slot + filled_slots(cut); ++slot) {
        const auto part = load_pack_of<W>(slots + slot * W + column);
        for (int k = 0; k < kSize; ++k) sum.at[k] += part.at[k];
      }
    }
    staged[threadIdx.x] = sum;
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

template <class T, int W>
const T* flows_of_long_rows(Backend& backend, const Rows& rows, const Flow<T, W>& flow) {
  if constexpr (W == 1) {
    return sum_long_rows<T, 1>(backend, rows, flow);
  } else {
    T* slots = backend.segment_sums.reserve<T>(backend, rows.slots() * W);
    const Index count = rows.segments.size();
    launch(backend, "multiply_segments", multiply_segments<T, W>, divide_up(count, kWarpsPerBlock),
           0, count, rows.segments.data(), flow, slots);
    fold_giant_rows<W>(backend, rows, slots);
    return slots;
  }
}

template <class T, int W, class Finish, class... Then>
void sum_flows(Backend& backend, const Rows& rows, const Flow<T, W>& flow, const Finish& finish,
               const Then&... then) {
  const T* slots = flows_of_long_rows(backend, rows, flow);
  const Index blocks = summing_blocks(rows.count * W / PackOf<T, W>::kSize);
  auto totals = grid_sums<W>(backend, blocks, then...);
  launch(backend, "multiply_rows", multiply_rows<T, W, Finish, decltype(totals)>, blocks,
         kSummingBytes<W>, rows.count, rows.offsets.data(), slots, flow, finish, totals);
}

}  // namespace goku::cuda
