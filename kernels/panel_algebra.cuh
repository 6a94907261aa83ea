#pragma once

// Dense products of tall panels. backend/backend.hpp says what the two functions compute. A thread
// keeps a tile of 4 × 4 sums in registers, so that one load of four numbers serves eight
// multiply-adds.

#include "kernels/loops.cuh"

namespace goku::cuda {

/// The rows are divided into slabs, and a thread sums one tile over one slab. Neighbouring threads
/// take the tiles of the same slab, and so read the same rows. Slab s has the rows s, s + slabs, s
/// + 2·slabs and so on, so that neighbouring warps read neighbouring rows.
template <class T, int W>
void multiply_panels(Backend& backend, const PanelList<T, W>& left, const PanelList<T, W>& right,
                     double* out, const RowScale<T>& scale = {}) {
  // A partial sum in T covers this many rows, and is then added to a total in fp64.
  constexpr Index kRun = 32;
  constexpr Index kMostThreads = 1 << 17;
  const Index rows = left.rows;
  const int across = int(right.columns() / 4);
  const Index tiles = left.columns() / 4 * across;
  const Index slabs = smaller(divide_up(rows, kRun), kMostThreads / tiles);
  double* partial = backend.segment_sums.reserve<double>(backend, slabs * tiles * 16);
  for_each(backend, slabs * tiles, [=] GOKU_DEVICE(Index thread) {
    const Index slab = thread / tiles;
    const int i = int(thread % tiles) / across * 4;
    const int j = int(thread % tiles) % across * 4;
    const T* a = left.cells[i / W] + i % W;
    const T* b = right.cells[j / W] + j % W;
    const bool is_scaled = j / W < scale.panels;
    double total[4][4] = {};
    for (Index row = slab; row < rows;) {
      Four<T> sum[4] = {};
      for (const Index end = smaller(rows, row + kRun * slabs); row < end; row += slabs) {
        const T by = is_scaled ? scale.diagonal[row] : 1;
        const auto own = Four<T>::of(a + row * W);
        const auto other = Four<T>::of(b + row * W);
#pragma unroll
        for (int r = 0; r < 4; ++r) sum[r].add(by * own.at[r], other);
      }
#pragma unroll
      for (int cell = 0; cell < 16; ++cell) total[cell / 4][cell % 4] += sum[cell / 4].at[cell % 4];
    }
    // A cell's sums for all slabs are stored next to each other, for the warp that adds them up.
#pragma unroll
    for (int cell = 0; cell < 16; ++cell) {
      partial[((i + cell / 4) * across * 4 + j + cell % 4) * slabs + slab] =
          total[cell / 4][cell % 4];
    }
  });
  sum_terms(
      backend, tiles * 16, slabs,
      [=] GOKU_DEVICE(Index cell, Index slab) { return partial[cell * slabs + slab]; },
      [=] GOKU_DEVICE(Index cell, double total) { out[cell] = total; });
}

/// Neighbouring threads take the same four rows, and so read the same inputs.
template <class T, int W, int V>
void combine_panels(Backend& backend, const PanelList<T, W>& inputs, const T* factors,
                    const PanelList<T, V>& outputs, bool adds = false) {
  const Index rows = outputs.rows;
  const int columns = int(outputs.columns());
  const int across = columns / 4;
  for_each(backend, divide_up(rows, 4) * across, [=] GOKU_DEVICE(Index thread) {
    const Index top = thread / across * 4;
    const int j = int(thread % across) * 4;
    Four<T> sum[4] = {};
    for (int i = 0; i < inputs.count * W; i += 4) {
      Four<T> by[4];
#pragma unroll
      for (int k = 0; k < 4; ++k) by[k] = Four<T>::of(factors + (i + k) * columns + j);
      const T* from = inputs.cells[i / W] + i % W;
#pragma unroll
      for (int r = 0; r < 4; ++r) {
        const auto own = Four<T>::of(from + smaller(top + r, rows - 1) * W);
#pragma unroll
        for (int k = 0; k < 4; ++k) sum[r].add(own.at[k], by[k]);
      }
    }
#pragma unroll
    for (int r = 0; r < 4; ++r) {
      if (top + r >= rows) break;
      auto& to = Four<T>::in(outputs.cells[j / V] + (top + r) * V + j % V);
      if (adds) sum[r].add(1, to);
      to = sum[r];
    }
  });
}

}  // namespace goku::cuda
