// Goto and van de Geijn's scheme: both factors are packed in strips, and a tile of C stays in
// registers. Eigen has one too, but cannot choose its instructions at run time.

#include "backend/cpu/matrix_product.hpp"

#include <cstring>
#include <vector>

namespace goku::cpu {
namespace {

/// A tile's column is three vectors of `Lanes` numbers, so a tile takes twelve of AVX2's sixteen
/// registers.
template <int Lanes>
constexpr Index kTileRows = Index{3} * Lanes;
constexpr Index kTileColumns = 4;
/// These sizes keep a strip of B in the L1 cache, and a block of A in the L2 cache.
constexpr Index kBlockDepth = 128;
constexpr Index kBlockRows = 96;

template <int Lanes>
struct VectorOf {
  using Type [[gnu::vector_size(8 * Lanes), gnu::aligned(8), gnu::may_alias]] = double;
};

template <int Lanes>
void add_tile(const double* a, const double* b, Index depth, double* c, Index stride, Index rows,
              Index columns) {
  using Vector = typename VectorOf<Lanes>::Type;
  constexpr Index kRows = kTileRows<Lanes>;
  Vector sum[kTileColumns][3] = {};
  for (Index l = 0; l < depth; ++l, a += kRows, b += kTileColumns) {
    GOKU_UNROLL
    for (int j = 0; j < kTileColumns; ++j) {
      GOKU_UNROLL
      for (int i = 0; i < 3; ++i) sum[j][i] += reinterpret_cast<const Vector*>(a)[i] * b[j];
    }
  }
  const bool whole = rows >= kRows && columns >= kTileColumns;
  double edge[kTileColumns * kRows];
  GOKU_UNROLL
  for (int j = 0; j < kTileColumns; ++j) {
    GOKU_UNROLL
    for (int i = 0; i < 3; ++i) {
      if (whole) {
        reinterpret_cast<Vector*>(c + j * stride)[i] += sum[j][i];
      } else {
        reinterpret_cast<Vector*>(edge + j * kRows)[i] = sum[j][i];
      }
    }
  }
  for (Index j = 0; !whole && j < smaller(columns, kTileColumns); ++j) {
    for (Index i = 0; i < smaller(rows, kRows); ++i) c[i + j * stride] += edge[i + j * kRows];
  }
}

void pack_b(const MatrixProduct& p, Index first, Index depth, double* to) {
  for (Index left = 0; left < p.columns; left += kTileColumns) {
    for (Index l = first; l < first + depth; ++l) {
      const double scale = p.scale != nullptr ? p.scale[l] : 1;
      for (Index j = left; j < left + kTileColumns; ++j) {
        *to++ = j < p.columns ? scale * p.b[l * p.b_down + j * p.b_across] : 0;
      }
    }
  }
}

template <int Lanes>
void add_block(const MatrixProduct& p, const double* b, Index first, Index depth, Index top) {
  using Vector = typename VectorOf<Lanes>::Type;
  constexpr Index kRows = kTileRows<Lanes>;
  alignas(64) double a[kBlockRows * kBlockDepth];
  const Index rows = smaller(kBlockRows, p.rows - top);
  for (Index l = 0; l < depth; ++l) {
    const double* from = p.a + top + (first + l) * p.a_stride;
    for (Index i = 0; i < rows; i += kRows) {
      double* to = a + i * depth + l * kRows;
      if (i + kRows <= rows) {
        for (int k = 0; k < 3; ++k)
          reinterpret_cast<Vector*>(to)[k] = reinterpret_cast<const Vector*>(from + i)[k];
      } else {
        for (Index k = 0; k < kRows; ++k) to[k] = i + k < rows ? from[i + k] : 0;
      }
    }
  }
  for (Index j = 0; j < (p.lower ? smaller(p.columns, top + rows) : p.columns); j += kTileColumns) {
    for (Index i = 0; i < rows; i += kRows) {
      if (p.lower && top + i + kRows <= j) continue;
      add_tile<Lanes>(a + i * depth, b + j * depth, depth, p.c + top + i + j * p.c_stride,
                      p.c_stride, rows - i, p.columns - j);
    }
  }
}

}  // namespace

void add_product(const Backend& backend, const MatrixProduct& p, bool may_use_threads) {
  if (p.rows == 0) return;
  thread_local std::vector<double> packed;
  const Index blocks = divide_up(p.rows, kBlockRows);
  for (Index first = 0; first < p.depth; first += kBlockDepth) {
    const Index depth = smaller(kBlockDepth, p.depth - first);
    packed.resize(larger(std::ssize(packed), (p.columns + kTileColumns) * depth));
    double* b = packed.data();
    pack_b(p, first, depth, b);
    const Index threads =
        may_use_threads ? smaller(blocks, backend.threads_for(p.rows * p.columns * depth / 32)) : 1;
    Backend::run(blocks, threads, [&](Index block) {
      const Index top = (blocks - 1 - block) * kBlockRows;
      // Both vector widths add each entry's terms in the same order.
      if (backend.simd() == Simd::avx512) {
        vectorized<8>(backend.simd(), [&] { add_block<8>(p, b, first, depth, top); });
      } else {
        vectorized<4>(backend.simd(), [&] { add_block<4>(p, b, first, depth, top); });
      }
    });
  }
}

}  // namespace goku::cpu
