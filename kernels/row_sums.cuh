#pragma once

// Sums over the entries of sparse rows: the Laplacian product and all its relatives.
//
// W threads share a row, a column each, so gathering a neighbour's panel row is one transaction. A
// row of more than kLongRow entries is first cut into segments. A warp sums each segment into a
// slot of scratch memory, and the row's own threads add only the slots: 40 of them for a hub of
// 10,000 neighbours. For a giant row, such as one that lists a giant component, a block first adds
// all the slots into the first slot.

#include "core/rows.hpp"
#include "kernels/launch.cuh"
#include "kernels/loops.cuh"

namespace goku::cuda {

/// This many entries of four bytes fill a sector of memory.
inline constexpr Index kAlignedEntries = 8;

template <class T, int W, class Term>
static __global__ void __launch_bounds__(kBlockSize)
    sum_segments(Index count, const Segment* segments, const Term term, T* slots) {
  const Index i = thread_in_grid() / kWarpSize;
  if (i >= count) return;
  const Segment segment = segments[i];
  const int lane = int(threadIdx.x % kWarpSize);
  T sum = 0;
  // Starting on a sector's boundary, a warp reads no sector of the entries' arrays twice.
  const Index first = W == 1 ? segment.begin / kAlignedEntries * kAlignedEntries : segment.begin;
  for (Index entry = first + lane / W; entry < segment.end; entry += kWarpSize / W) {
    if (entry >= segment.begin) sum += term(segment.row, entry, lane % W);
  }
  sum = sum_across_warp<W>(sum);
  if (lane < W) slots[segment.slot * W + lane] = sum;
}

/// Adds the sums of each giant row's segments into the row's first slot. Block b looks at segment
/// b·kMostUnfoldedSegments. Exactly one such segment is among the first kMostUnfoldedSegments of a
/// giant row, so exactly one block takes the row.
template <class T, int W>
static __global__ void __launch_bounds__(kBlockSize)
    fold_segments(const Segment* segments, const Index* offsets, T* slots) {
  const Segment segment = segments[blockIdx.x * kMostUnfoldedSegments];
  const Cut cut(offsets[segment.row], offsets[segment.row + 1]);
  if (cut.count <= kMostUnfoldedSegments || segment.slot - cut.first_slot >= kMostUnfoldedSegments)
    return;
  T* own = slots + cut.first_slot * W;
  Sums sum;
#pragma unroll 4
  for (Index cell = threadIdx.x; cell < cut.count * W; cell += kBlockSize) sum.first += own[cell];
  sum = sum_across_block<W>(sum);
  if (threadIdx.x < W) own[threadIdx.x] = T(sum.first);
}

template <int W, class T>
void fold_giant_rows(Backend& backend, const Rows& rows, T* slots) {
  launch(backend, "fold_segments", fold_segments<T, W>,
         rows.has_giant_row ? divide_up(rows.segments.size(), kMostUnfoldedSegments) : 0,
         kSummingBytes<W>, rows.segments.data(), rows.offsets.data(), slots);
}

/// How many slots hold the sum of a long row, once giant rows are folded.
__device__ inline Index filled_slots(const Cut& cut) {
  return cut.count > kMostUnfoldedSegments ? 1 : cut.count;
}

/// A function of (row, column) that sums the row's terms in that column and passes the sum to
/// `finish`.
template <class T, int W, class Term, class Finish>
struct RowSum {
  const Index* offsets;
  const T* slots;
  Term term;
  Finish finish;

  __device__ auto operator()(Index row, int column) const {
    const Index begin = offsets[row];
    const Index end = offsets[row + 1];
    T sum = 0;
    if (end - begin <= kLongRow) {
      for (Index entry = begin; entry < end; ++entry) sum += term(row, entry, column);
    } else {
      const Cut cut(begin, end);
      for (Index k = 0; k < filled_slots(cut); ++k) sum += slots[(cut.first_slot + k) * W + column];
    }
    return finish(row, column, sum);
  }
};

/// Returns the slots, with the sums of the long rows' segments.
template <class T, int W, class Term>
const T* sum_long_rows(Backend& backend, const Rows& rows, const Term& term) {
  T* slots = backend.segment_sums.reserve<T>(backend, rows.slots() * W);
  const Index count = rows.segments.size();
  launch(backend, "sum_segments", sum_segments<T, W, Term>, divide_up(count, kWarpsPerBlock), 0,
         count, rows.segments.data(), term, slots);
  fold_giant_rows<W>(backend, rows, slots);
  return slots;
}

template <class T, int W, class Term, class Finish>
RowSum<T, W, Term, Finish> start_row_sums(Backend& backend, const Rows& rows, const Term& term,
                                          const Finish& finish) {
  return {rows.offsets.data(), sum_long_rows<T, W>(backend, rows, term), term, finish};
}

template <class T, int W, class Term, class Finish>
void sum_rows(Backend& backend, const Rows& rows, const Term& term, const Finish& finish) {
  for_cells<W>(backend, rows.count, start_row_sums<T, W>(backend, rows, term, finish));
}

template <class T, int W, class Term, class Finish, class Then>
void sum_rows(Backend& backend, const Rows& rows, const Term& term, const Finish& finish,
              const Then& then) {
  sum_columns<W>(backend, rows.count, start_row_sums<T, W>(backend, rows, term, finish), then);
}

/// A thread sums a short run alone, and its warp sums the long runs of its threads in turn.
template <class Begin, class Term, class Finish>
static __global__ void __launch_bounds__(kBlockSize)
    sum_runs_by_warp(Index count, const Begin begin_of, const Term term, const Finish finish) {
  const Index run = thread_in_grid();
  const Index begin = begin_of(smaller(run, count));
  const Index end = begin_of(smaller(run + 1, count));
  const int lane = int(threadIdx.x % kWarpSize);
  const bool is_long = end - begin > kLongRow;
  double total = 0;
  for (Index i = begin; !is_long && i < end; ++i) total += term(i);
  for (unsigned left = __ballot_sync(kWholeWarp, int(is_long)); left != 0; left &= left - 1) {
    const int owner = lowest_lane(left);
    const Index last = __shfl_sync(kWholeWarp, end, owner);
    double part = 0;
#pragma unroll 8
    for (Index i = __shfl_sync(kWholeWarp, begin, owner) + lane; i < last; i += kWarpSize)
      part += term(i);
    part = sum_across_warp<1>(part);
    if (lane == owner) total = part;
  }
  if (run < count) finish(run, total);
}

template <class Begin, class Term, class Finish>
void sum_runs(Backend& backend, Index count, const Begin& begin, const Term& term,
              const Finish& finish) {
  launch(backend, "sum_runs_by_warp", sum_runs_by_warp<Begin, Term, Finish>,
         divide_up(count, kBlockSize), 0, count, begin, term, finish);
}

}  // namespace goku::cuda
