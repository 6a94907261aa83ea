#pragma once

// Sums over the entries of sparse rows: the Laplacian product and all its relatives.
//
// W threads share a row, a column each, so gathering a neighbour's panel row is one transaction.
// A row of more than kLongRow entries is first cut into segments with a warp each, and its own
// threads add only the segments' sums: 40 of them for a hub of 10,000 neighbours.

#include "core/rows.hpp"
#include "kernels/launch.cuh"
#include "kernels/loops.cuh"

namespace goku::cuda {

template <class T, int W, class Term>
static __global__ void __launch_bounds__(kBlockSize)
    sum_segments(Index count, const Segment* segments, const Term term, T* slots) {
  const Index i = thread_in_grid() / kWarpSize;
  if (i >= count) return;
  const Segment segment = segments[i];
  const int lane = int(threadIdx.x % kWarpSize);
  T sum = 0;
  for (Index entry = segment.begin + lane / W; entry < segment.end; entry += kWarpSize / W) {
    sum += term(segment.row, entry, lane % W);
  }
  sum = sum_across_warp<W>(sum);
  if (lane < W) slots[segment.slot * W + lane] = sum;
}

/// The function of a cell that sums its row and passes the sum on.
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
      for (Index k = 0; k < cut.count; ++k) sum += slots[(cut.first_slot + k) * W + column];
    }
    return finish(row, column, sum);
  }
};

template <class T, int W, class Term, class Finish>
RowSum<T, W, Term, Finish> start_row_sums(Backend& backend, const Rows& rows, const Term& term,
                                          const Finish& finish) {
  T* slots = backend.segment_sums.reserve<T>(backend, rows.slots() * W);
  const Index count = rows.segments.size();
  launch(backend, "sum_segments", sum_segments<T, W, Term>, divide_up(count, kWarpsPerBlock), 0,
         count, rows.segments.data(), term, slots);
  return {rows.offsets.data(), slots, term, finish};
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

}  // namespace goku::cuda
