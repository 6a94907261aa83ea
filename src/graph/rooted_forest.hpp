#pragma once

#include <cstdint>

#include "graph/edges.hpp"

namespace goku::GOKU_BACKEND {

/// The places from `low` to `high`.
struct Span {
  Id low = INT32_MAX;
  Id high = -1;

  /// The number of nodes in the subtree that has this span. A subtree has a place for each step
  /// down and each step back.
  [[nodiscard]] GOKU_DEVICE Index nodes() const { return (high - low) / 2 + 1; }
  [[nodiscard]] GOKU_DEVICE Span with(Span other) const {
    return {smaller(low, other.low), larger(high, other.high)};
  }
  [[nodiscard]] GOKU_DEVICE bool holds(Span other) const {
    return low <= other.low && other.high <= high;
  }
};

/// A rooted spanning forest. Its Euler tours, one after another, have under 2n places.
struct RootedForest {
  Buffer<std::uint8_t> has_edge;
  /// The stretch of each node's subtree. The node's own place is its low end.
  Buffer<Span> subtree;

  /// The end of edge e that the tour meets later. For a tree edge, this is the child.
  [[nodiscard]] GOKU_DEVICE Id later_end(const Edges& edges, Index e) const {
    return subtree[edges.u[e]].low > subtree[edges.v[e]].low ? edges.u[e] : edges.v[e];
  }
};

/// A tree's root is its smallest node. The forest's edges and the order of its tours depend on the
/// threads' timing.
RootedForest root_forest(Backend& backend, const Edges& edges);

}  // namespace goku::GOKU_BACKEND
