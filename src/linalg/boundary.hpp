#pragma once

// A system with ground or fixed nodes is the Laplacian of a graph with one more node, the ground,
// whose x is 0. The edges of the fixed nodes lead to the ground instead, which leaves those nodes
// isolated, and what their values contribute moves to the right-hand side.

#include "linalg/refinement.hpp"

namespace goku::GOKU_BACKEND {

struct GroundedGraph {
  /// The last node is the ground.
  Edges edges;
  /// Each of the caller's nodes' place among the fixed nodes, or kNone.
  Buffer<Id> place;
  Index fixed_count = 0;
  /// The caller's edges that join a fixed node to a free node, and those edges grouped by their
  /// free node.
  Edges border;
  Groups border_of;
  /// Each of the caller's nodes' own weight to the ground. It is empty if none was given.
  Buffer<double> ground;
};

/// The boundary's arrays are in the backend's memory. Throws InputError for a bad entry.
GroundedGraph ground_graph(Backend& backend, const Edges& edges, const Boundary& boundary);

/// Gives `graph` the weights of `edges`, which must differ only in their weights from the edges
/// that `graph` was made from.
GroundedGraph reweigh_grounded(Backend& backend, GroundedGraph graph, const Edges& edges);

/// Solves the caller's system. `system` is that of `graph.edges`.
Solved solve_grounded(Backend& backend, const GroundedGraph& graph, const System& system,
                      const MatrixView& b, const SolveOptions& options);

/// The nodes, with the ground in place of each fixed one.
Buffer<Id> merge_fixed(Backend& backend, const GroundedGraph& graph, const Buffer<Id>& nodes);

}  // namespace goku::GOKU_BACKEND
