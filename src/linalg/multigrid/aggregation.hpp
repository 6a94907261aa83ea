#pragma once

#include "graph/edges.hpp"

namespace goku::GOKU_BACKEND {

/// Nodes merged into small, strongly joined groups.
struct Aggregation {
  /// Each node's group.
  Buffer<Id> group;
  /// The graph of the groups.
  Edges coarse;
};

/// Merges the nodes into groups of about four, or into larger groups if that is needed to halve the
/// number of edges. A node that has an edge is always merged with at least one other.
Aggregation aggregate(Backend& backend, const Edges& edges, const LaplacianMatrix<double>& matrix);

}  // namespace goku::GOKU_BACKEND
