#pragma once

// Loops over items and over a panel's cells. Neighbouring threads take neighbouring cells, so a
// panel is read and written in whole sectors.

#include "core/buffer.hpp"
#include "kernels/grid_sums.cuh"
#include "kernels/launch.cuh"

namespace goku::cuda {

template <class F>
static __global__ void __launch_bounds__(kBlockSize) visit_items(Index count, const F f) {
  if (const Index i = thread_in_grid(); i < count) f(i);
}

template <int W, class F>
static __global__ void __launch_bounds__(kBlockSize) visit_cells(Index rows, const F f) {
  if (const Index cell = thread_in_grid(); cell < rows * W) f(cell / W, int(cell % W));
}

/// The stride is a multiple of W, so a thread's column stays the same.
template <int W, class F, class Then>
static __global__ void __launch_bounds__(kBlockSize)
    sum_cells(Index rows, const F f, const GridSums<Then> totals) {
  const int column = int(threadIdx.x % W);
  const Index stride = Index{gridDim.x} * (kBlockSize / W);
  Sums total;
  for (Index row = thread_in_grid() / W; row < rows; row += stride) total += f(row, column);
  totals.template finish<W>(total);
}

/// A warp for each item, its lanes reading consecutive terms.
template <class Term, class Finish>
static __global__ void __launch_bounds__(kBlockSize)
    sum_terms_by_warp(Index count, Index length, const Term term, const Finish finish) {
  const Index i = thread_in_grid() / kWarpSize;
  if (i >= count) return;
  const Index lane = threadIdx.x % kWarpSize;
  double total = 0;
  for (Index j = lane; j < length; j += kWarpSize) total += term(i, j);
  total = sum_across_warp<1>(total);
  if (lane == 0) finish(i, total);
}

template <class F>
void for_each(Backend& backend, Index count, const F& f) {
  launch(backend, "visit_items", visit_items<F>, divide_up(count, kBlockSize), 0, count, f);
}

template <int W, class F>
void for_cells(Backend& backend, Index rows, const F& f) {
  launch(backend, "visit_cells", visit_cells<W, F>, divide_up(rows * W, kBlockSize), 0, rows, f);
}

template <int W, class F, class Then>
void sum_columns(Backend& backend, Index rows, const F& f, const Then& then) {
  const Index blocks = summing_blocks(rows * W);
  launch(backend, "sum_cells", sum_cells<W, F, Then>, blocks, kSummingBytes<W>, rows, f,
         grid_sums<W>(backend, blocks, then));
}

template <class Term, class Finish>
void sum_terms(Backend& backend, Index count, Index length, const Term& term,
               const Finish& finish) {
  launch(backend, "sum_terms_by_warp", sum_terms_by_warp<Term, Finish>,
         divide_up(count, kWarpsPerBlock), 0, count, length, term, finish);
}

}  // namespace goku::cuda
