// The two products of tall panels, on the CPU. Both go through the rows in chunks that stay in the
// L1 cache, and keep a tile of the result in registers. A tile is four rows of up to three vectors,
// which fits in AVX2's sixteen registers.

#include "backend/cpu/panel_algebra.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "backend/cpu/loops.hpp"

namespace goku::cpu {
namespace {

constexpr int kBand = 4;
constexpr int kMostAcross = 3;
constexpr Index kPackedRows = 64;

template <class T, int kBytes>
struct Tiles {
  // NOLINTNEXTLINE(modernize-use-using): GCC drops the attribute from a dependent alias.
  typedef T Vector __attribute__((vector_size(kBytes), aligned(sizeof(T)), may_alias));
  static constexpr Index kLanes = kBytes / sizeof(T);

  static Index padded(Index columns) { return divide_up(columns, kLanes) * kLanes; }

  template <int kAcross>
  struct Tile {
    /// With only four sums, each addition would wait for the previous addition to the same sum. So
    /// a narrow tile alternates between two sets of sums.
    static constexpr int kTurns = kAcross == 1 ? 2 : 1;
    Vector sums[kTurns][kBand][kAcross] = {};

    /// Adds the outer product of a(0), …, a(3) with the numbers at b.
    template <class Left>
    void add(int turn, const Left& a, const T* b) {
      GOKU_UNROLL
      for (int r = 0; r < kBand; ++r) {
        GOKU_UNROLL
        for (int q = 0; q < kAcross; ++q)
          sums[turn % kTurns][r][q] += a(r) * reinterpret_cast<const Vector*>(b)[q];
      }
    }

    void store(T* to, Index stride, bool adds) const {
      GOKU_UNROLL
      for (int r = 0; r < kBand; ++r) {
        GOKU_UNROLL
        for (int q = 0; q < kAcross; ++q) {
          Vector& cell = reinterpret_cast<Vector*>(to + r * stride)[q];
          const Vector sum = kTurns == 1 ? sums[0][r][q] : sums[0][r][q] + sums[kTurns - 1][r][q];
          cell = adds ? cell + sum : sum;
        }
      }
    }
  };

  /// Calls visit(tile of zeros, its first column) for tiles that cover a padded width.
  template <class Visit>
  static void each(Index width, const Visit& visit) {
    for (Index first = 0; first < width;) {
      // Four vectors are split as two and two, which keeps more sums in flight than three and one.
      const Index left = (width - first) / kLanes;
      const Index across = left == 4 ? 2 : smaller<Index>(left, kMostAcross);
      if (across == 3) visit(Tile<3>{}, first);
      if (across == 2) visit(Tile<2>{}, first);
      if (across == 1) visit(Tile<1>{}, first);
      first += across * kLanes;
    }
  }
};

/// Calls run(tiles), compiled for the widest vectors that the processor has and `columns` fill.
template <class T, class Run>
void with_tiles(Simd simd, Index columns, const Run& run) {
  if (simd == Simd::avx512 && columns * sizeof(T) > 32) {
    vectorized<16>(simd, [&] { run(Tiles<T, 64>{}); });
  } else {
    vectorized<4>(simd, [&] { run(Tiles<T, 32>{}); });
  }
}

/// Adds the part of the product that comes from rows [begin, end) to `total`.
template <class Tiling, class T, int W>
void multiply_rows(const PanelList<T, W>& left, const PanelList<T, W>& right,
                   const RowScale<T>& scale, Index begin, Index end, double* total) {
  const Index width = Tiling::padded(right.columns());
  alignas(64) T packed[kPackedRows * kMostPanels * W];
  std::fill_n(packed, kPackedRows * width, T{0});
  // A sum in T takes only a few hundred rows, and is then added to the total in fp64.
  std::vector<T> sums(left.columns() * width);
  for (Index top = begin; top < end; top += kPackedRows) {
    const Index rows = smaller(kPackedRows, end - top);
    for (int k = 0; k < right.count; ++k) {
      const T* from = right.cells[k] + top * W;
      for (Index row = 0; row < rows; ++row) {
        const T by = k < scale.panels ? scale.diagonal[top + row] : 1;
        each_column<W>(
            [&](int c) { packed[row * width + Index{k} * W + c] = by * from[row * W + c]; });
      }
    }
    for (Index i = 0; i < left.columns(); i += kBand) {
      const T* a = left.cells[i / W] + top * W + i % W;
      Tiling::each(width, [&](auto tile, Index first) {
        const auto add_row = [&](int turn, Index row) {
          tile.add(turn, [&](int r) { return a[row * W + r]; }, packed + row * width + first);
        };
        for (Index row = 0; row + 1 < rows; row += 2) {
          add_row(0, row);
          add_row(1, row + 1);
        }
        if (rows % 2 != 0) add_row(0, rows - 1);
        tile.store(&sums[i * width + first], width, true);
      });
    }
    if ((top - begin + rows) % (16 * kPackedRows) != 0 && top + rows < end) continue;
    for (Index i = 0; i < left.columns(); ++i) {
      for (Index j = 0; j < right.columns(); ++j)
        total[i * right.columns() + j] += std::exchange(sums[i * width + j], T{0});
    }
  }
}

/// Computes rows [begin, end) of the outputs.
template <class Tiling, class T, int W, int V>
void combine_rows(const PanelList<T, W>& inputs, const T* factors, const PanelList<T, V>& outputs,
                  bool adds, Index begin, Index end) {
  const Index width = Tiling::padded(outputs.columns());
  std::vector<T> storage(inputs.columns() * width + Tiling::kLanes);
  T* padded = storage.data() + -(std::uintptr_t(storage.data()) / sizeof(T)) % Tiling::kLanes;
  for (Index i = 0; i < inputs.columns(); ++i)
    std::copy_n(factors + i * outputs.columns(), outputs.columns(), padded + i * width);
  alignas(64) T band[kBand * kMostPanels * V];
  for (Index top = begin; top < end; top += kBand) {
    // Past the end, the last row is computed again and not stored.
    Index place[kBand];
    for (int r = 0; r < kBand; ++r) place[r] = smaller(top + r, end - 1) * W;
    Tiling::each(width, [&](auto tile, Index first) {
      const T* by = padded + first;
      for (int k = 0; k < inputs.count; ++k) {
        const T* from = inputs.cells[k];
#pragma GCC unroll 8
        for (int c = 0; c < W; ++c, by += width)
          tile.add(c, [&](int r) { return from[place[r] + c]; }, by);
      }
      tile.store(band + first, width, false);
    });
    for (int k = 0; k < outputs.count; ++k) {
      for (Index r = 0; r < smaller<Index>(kBand, end - top); ++r) {
        T* to = outputs.cells[k] + (top + r) * V;
        const T* from = band + r * width + Index{k} * V;
        if (adds) {
          each_column<V>([&](int c) { to[c] += from[c]; });
        } else {
          std::memcpy(to, from, V * sizeof(T));
        }
      }
    }
  }
}

}  // namespace

template <class T, int W>
void multiply_panels(Backend& backend, const PanelList<T, W>& left, const PanelList<T, W>& right,
                     double* out, const RowScale<T>& scale) {
  // The slabs depend on the size alone, so that the sums do not depend on the threads.
  constexpr Index kMostSlabs = 32;
  const Index rows = left.rows;
  const Index cells = left.columns() * right.columns();
  const Index slabs = smaller(kMostSlabs, divide_up(rows, 16 * kPackedRows));
  auto* partial = backend.chunk_sums.reserve<double>(backend, slabs * cells);
  Backend::run(slabs, backend.threads_for(rows * cells / 32), [&](Index slab) {
    double* total = std::fill_n(partial + slab * cells, cells, 0.0) - cells;
    with_tiles<T>(backend.simd(), right.columns(), [&]<class Tiling>(Tiling) {
      multiply_rows<Tiling>(left, right, scale, rows * slab / slabs, rows * (slab + 1) / slabs,
                            total);
    });
  });
  std::fill_n(out, cells, 0.0);
  for (Index i = 0; i < slabs * cells; i += cells) {
    for (Index cell = 0; cell < cells; ++cell) out[cell] += partial[i + cell];
  }
}

template <class T, int W, int V>
void combine_panels(Backend& backend, const PanelList<T, W>& inputs, const T* factors,
                    const PanelList<T, V>& outputs, bool adds) {
  const Index rows = outputs.rows;
  Backend::split(rows, backend.threads_for(rows * inputs.columns() * outputs.columns() / 32),
                 [&](Index, Index begin, Index end) {
                   with_tiles<T>(backend.simd(), outputs.columns(), [&]<class Tiling>(Tiling) {
                     combine_rows<Tiling>(inputs, factors, outputs, adds, begin, end);
                   });
                 });
}

template void multiply_panels(Backend&, const PanelList<float, 8>&, const PanelList<float, 8>&,
                              double*, const RowScale<float>&);
template void multiply_panels(Backend&, const PanelList<double, 4>&, const PanelList<double, 4>&,
                              double*, const RowScale<double>&);
template void multiply_panels(Backend&, const PanelList<double, 8>&, const PanelList<double, 8>&,
                              double*, const RowScale<double>&);
template void multiply_panels(Backend&, const PanelList<double, 16>&, const PanelList<double, 16>&,
                              double*, const RowScale<double>&);
template void combine_panels(Backend&, const PanelList<float, 8>&, const float*,
                             const PanelList<float, 8>&, bool);
template void combine_panels(Backend&, const PanelList<double, 4>&, const double*,
                             const PanelList<double, 4>&, bool);
template void combine_panels(Backend&, const PanelList<double, 4>&, const double*,
                             const PanelList<double, 16>&, bool);
template void combine_panels(Backend&, const PanelList<double, 8>&, const double*,
                             const PanelList<double, 8>&, bool);
template void combine_panels(Backend&, const PanelList<double, 16>&, const double*,
                             const PanelList<double, 16>&, bool);

}  // namespace goku::cpu
