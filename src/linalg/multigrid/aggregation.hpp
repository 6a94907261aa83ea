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

/// Merges about four nodes into one, or more to halve the edges, and always at least two where
/// there is an edge.
Aggregation aggregate(Backend& backend, const Edges& edges, const LaplacianMatrix<double>& matrix);

}  // namespace goku::GOKU_BACKEND
