#pragma once

#include "linalg/direct/factor.hpp"
#include "linalg/direct/pattern.hpp"
#include "linalg/direct/schedule.hpp"

namespace goku::cpu {

struct Factor : FactorPattern {
  explicit Factor(FactorPattern pattern) : FactorPattern(std::move(pattern)), schedule(fronts) {}

  FrontSchedule schedule;
  /// The most threads whose workspaces fit in the memory that the factor may take.
  Index most_threads = 0;
  /// The graph's own edges, without those that peeling adds.
  Index graph_edges = 0;
  /// The share w/d of each arc of the peeled nodes.
  Buffer<double> peeled_shares;
  /// For each front and column, the shares w/d of its later rows. The shares of a column sum to 1.
  Buffer<double> shares;
  /// 1/d for each row, and 0 for a ground.
  Buffer<double> inverse_pivot;

  /// The core's part of an array by rows, which the fronts' numbers index.
  template <int W = 1>
  [[nodiscard]] double* in_core(const Buffer<double>& by_rows) const {
    return by_rows.data() + peeled.steps * W;
  }
  /// Column k of a front. It is indexed by the front's rows, and only the entries after row k are
  /// used.
  [[nodiscard]] double* column(const Front& front, Index k) const {
    return &shares[front.entries + k * front.size];
  }
};

/// The most that a factor holds at once, while it is computed or inverted on this many threads.
double peak_bytes(const Factor& factor, Index threads);

/// Columns are taken this many at a time, so that most of the work is in products of matrices.
inline constexpr Index kColumnBlock = 16;
/// Below this many multiplications, packing for a product costs more than it saves.
inline constexpr Index kLeastProduct = 1000;

inline void add_multiple(double* __restrict to, const double* __restrict from, double by,
                         Index begin, Index end) {
  for (Index i = begin; i < end; ++i) to[i] += by * from[i];
}

}  // namespace goku::cpu
