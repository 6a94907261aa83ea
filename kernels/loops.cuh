#pragma once

// Loops over items and over a panel's cells. Neighbouring threads take neighbouring cells, so a
// panel is read and written in whole sectors.

#include "core/buffer.hpp"
#include "kernels/launch.cuh"

namespace goku::cuda {

/// Two waves of blocks on an H100. It fixes the order of sums, so it does not follow the GPU.
inline constexpr Index kMaxSummingBlocks = 2048;

template <class F>
static __global__ void __launch_bounds__(kBlockSize) visit_items(Index count, const F f) {
  if (const Index i = thread_in_grid(); i < count) f(i);
}

template <int W, class F>
static __global__ void __launch_bounds__(kBlockSize) visit_cells(Index rows, const F f) {
  if (const Index cell = thread_in_grid(); cell < rows * W) f(cell / W, int(cell % W));
}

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
  for (int warp = 0; thread < W && warp < kWarpsPerBlock; ++warp) {
    total.first += by_warp[warp * W + thread].first;
    total.second += by_warp[warp * W + thread].second;
  }
  return total;
}

/// Sums f over every stride-th cell. The stride is a multiple of W, so the column stays the same.
template <int W, class F>
__device__ Sums sum_strided(Index rows, const F& f) {
  const int column = int(threadIdx.x % W);
  const Index stride = Index{gridDim.x} * (kBlockSize / W);
  Sums total;
  for (Index row = thread_in_grid() / W; row < rows; row += stride) {
    const Sums terms = f(row, column);
    total.first += terms.first;
    total.second += terms.second;
  }
  return sum_across_block<W>(total);
}

template <int W, class F>
static __global__ void __launch_bounds__(kBlockSize)
    sum_cells_by_block(Index rows, const F f, Sums* block_sums) {
  const Sums total = sum_strided<W>(rows, f);
  if (threadIdx.x < W) block_sums[Index{blockIdx.x} * W + threadIdx.x] = total;
}

template <int W, class Then>
static __global__ void __launch_bounds__(kBlockSize)
    sum_blocks(Index blocks, const Sums* block_sums, const Then then) {
  const Sums total = sum_strided<W>(
      blocks, [=](Index block, int column) { return block_sums[block * W + column]; });
  if (threadIdx.x < W) then(int(threadIdx.x), total);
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
  const Index blocks = smaller(divide_up(rows * W, kBlockSize), kMaxSummingBlocks);
  const std::size_t shared_bytes = sizeof(Sums) * kWarpsPerBlock * W;
  Sums* block_sums = backend.block_sums.reserve<Sums>(backend, blocks * W);
  launch(backend, "sum_cells_by_block", sum_cells_by_block<W, F>, blocks, shared_bytes, rows, f,
         block_sums);
  launch(backend, "sum_blocks", sum_blocks<W, Then>, 1, shared_bytes, blocks, block_sums, then);
}

template <class Term, class Finish>
void sum_terms(Backend& backend, Index count, Index length, const Term& term,
               const Finish& finish) {
  launch(backend, "sum_terms_by_warp", sum_terms_by_warp<Term, Finish>,
         divide_up(count, kWarpsPerBlock), 0, count, length, term, finish);
}

/// W² neighbouring threads share a row, so its two reads are broadcasts. Each slab is every
/// slabs-th row, so that neighbouring warps read neighbouring rows.
template <int W>
void multiply_panels(Backend& backend, Index rows, const PanelProducts& products, double* out) {
  constexpr Index kCells = Index{W} * W;
  const Index slabs = smaller(divide_up(rows, 64), 65536 / kCells);
  double* partial = backend.segment_sums.reserve<double>(backend, products.count * slabs * kCells);
  for (int k = 0; k < products.count; ++k) {
    const double* a = products.a[k];
    const double* m = products.m[k];
    const double* b = products.b[k];
    for_each(backend, slabs * kCells, [=] GOKU_DEVICE(Index thread) {
      double sum = 0;
      for (Index row = thread / kCells; row < rows; row += slabs) {
        sum += a[row * W + thread / W % W] * (m != nullptr ? m[row] : 1) * b[row * W + thread % W];
      }
      partial[k * slabs * kCells + thread] = sum;
    });
  }
  sum_terms(
      backend, products.count * kCells, slabs,
      [=] GOKU_DEVICE(Index cell, Index slab) {
        return partial[(cell / kCells * slabs + slab) * kCells + cell % kCells];
      },
      [=] GOKU_DEVICE(Index cell, double total) { out[cell] = total; });
}

}  // namespace goku::cuda
