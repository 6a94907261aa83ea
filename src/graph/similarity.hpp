#pragma once

#include "goku/graph.hpp"
#include "graph/edges.hpp"

namespace goku::GOKU_BACKEND {

/// x_u · x_v for sparse rows, by merging their sorted indices.
template <class Columns>
GOKU_DEVICE double sparse_product(const Features& x, const Columns& column, Index u, Index v) {
  const Index a_end = x.offsets[u + 1];
  const Index b_end = x.offsets[v + 1];
  double total = 0;
  for (Index a = x.offsets[u], b = x.offsets[v]; a < a_end && b < b_end;) {
    const auto left = column[a];
    const auto right = column[b];
    if (left == right) total += x.values[a] * x.values[b];
    a += Index(left <= right);
    b += Index(right <= left);
  }
  return total;
}

/// Checked features, in the backend's memory, with what cosines need of each row.
struct FeatureTable {
  Features features;
  /// 1/‖x_u‖, and 0 for a row of zeros.
  Buffer<double> inverse_norm;

  /// The similarity of one pair of nodes, as similarities() defines it, computed by one thread.
  [[nodiscard]] GOKU_DEVICE double similarity(Index u, Index v) const {
    const Features& x = features;
    if (x.columns == 0) return 0.5;
    double product = x.offsets ? sparse_product(x, x.indices, u, v) : 0;
    for (Index j = 0; !x.offsets && j < x.columns; ++j) {
      product += x.values[u * x.columns + j] * x.values[v * x.columns + j];
    }
    return (1 + product * inverse_norm[u] * inverse_norm[v]) / 2;
  }
};

/// `count` rows from `first`, in the same memory.
FeatureTable feature_rows(const FeatureTable& table, Index first, Index count);

/// Throws InputError for the first bad row.
FeatureTable read_features(Backend& backend, const Features& features, Index nodes);

/// S = (1 + cos(x_u, x_v))/2 for each edge. A row of zeros, or no features, gives a cosine of 0.
Buffer<double> similarities(Backend& backend, const FeatureTable& table, const Edges& edges);

}  // namespace goku::GOKU_BACKEND
