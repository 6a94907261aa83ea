#pragma once

#include "core/input_checks.hpp"
#include "graph/edges.hpp"

namespace goku::GOKU_BACKEND {

/// S = D^-½·A·D^-½, with self-loops on the diagonal of A. It is symmetric, and its powers have the
/// same diagonals as those of the walk's matrix D⁻¹A.
struct WalkMatrix {
  Rows rows;
  Buffer<Id> neighbour;
  /// S(u, v) for each arc.
  Buffer<double> entry;
  /// S(u, u) for each node.
  Buffer<double> diagonal;
  /// D(u, u) for each node, and the graph without its self-loops.
  Buffer<double> degree;
  Edges edges;
};

/// `edges` are the edges of `view`, and the self-loops are read from `view` itself. Throws
/// InputError for a loop that is not valid, and for arcs that RandomWalkOptions::both_directions
/// refuses.
WalkMatrix read_walk_matrix(Backend& backend, const LocalView& view, const Edges& edges,
                            bool both_directions);

}  // namespace goku::GOKU_BACKEND
