#pragma once

// Solves, eigenpairs and comparisons, in the form of the public calls.

#include "goku/compare.hpp"
#include "goku/encodings.hpp"
#include "goku/fiedler.hpp"
#include "goku/solver.hpp"
#include "reference/graph.hpp"

namespace goku::reference {

/// A graph with its boundary.
struct Circuit {
  Network graph;
  /// For each fixed node, its row in the matrix of fixed values.
  std::map<Id, Index> fixed;
  /// The graph and one more node, the ground, which takes over the fixed nodes' edges.
  Network grounded;

  /// Throws InputError.
  Circuit(const GraphView& view, const Boundary& boundary);
  /// The node of `grounded` that stands for u.
  [[nodiscard]] Id merged(Id u) const { return fixed.contains(u) ? graph.nodes : u; }
};

Solution solve(const Circuit& circuit, const MatrixView& b, const SolveOptions& options);

Eigenpairs fiedler(const Network& graph, const FiedlerOptions& options);

BatchEigenpairs laplacian_encoding(const Network& graph, const LaplacianEncodingOptions& options);
Comparison compare(const GraphView& before, const GraphView& after, const CompareOptions& options);

}  // namespace goku::reference
