#pragma once

#include "linalg/direct/factor.hpp"
#include "linalg/direct/fronts.hpp"

namespace goku::cpu {

struct Factor {
  Fronts fronts;
  /// For each front and column, the shares w/d of its later rows. Each column's sum to 1.
  Buffer<double> shares;
  /// 1/d for each node, and 0 for a ground.
  Buffer<double> inverse_pivot;

  /// Its entries are indexed by the front's rows, and start after the column's own.
  [[nodiscard]] double* column(const Front& front, Index k) const {
    return &shares[front.entries + k * front.size];
  }
};

/// Columns are taken this many at a time, so that most of the work is in products of matrices.
inline constexpr Index kColumnBlock = 16;
/// Below this many multiplications, packing for a product costs more than it saves.
inline constexpr Index kLeastProduct = 1000;

inline void add_multiple(double* __restrict to, const double* __restrict from, double by,
                         Index begin, Index end) {
  for (Index i = begin; i < end; ++i) to[i] += by * from[i];
}

}  // namespace goku::cpu
