#pragma once

#include <vector>

#include "goku/fiedler.hpp"
#include "linalg/system.hpp"

namespace goku::GOKU_BACKEND {

/// Every component's own smallest pairs after its zero.
struct ComponentPairs {
  /// The room for each component's pairs.
  Index stride = 0;
  /// Component c's eigenvalues start at c·stride. Places after its last eigenvalue hold infinity.
  Buffer<double> values;
  /// Node u's entries of its component's vectors are at u·stride. Their norm is 1, in the options'
  /// mass if there is one.
  Buffer<double> vectors;
  int iterations = 0;
  /// The Laplacian of the whole graph.
  Laplacian laplacian = {};
  /// The diagonal of M in Lx = λMx, which is empty for the identity.
  Buffer<double> mass = {};
};

/// `system` is the graph's System for a precise workload, if the caller has already set it up.
ComponentPairs component_pairs(Backend& backend, const Edges& edges, const Components& components,
                               const FiedlerOptions& options, const System* system = nullptr);

/// Fixes the sign of each column in each graph, so that the first entry whose size is over a
/// hundredth of the largest is positive.
void fix_signs(Backend& backend, const Buffer<double>& vectors, Index count,
               const Buffer<Id>& graph_of = {}, Index graphs = 1);

/// The fields of goku::Eigenpairs, in the backend's memory.
struct SmallestPairs {
  std::vector<double> values;
  Buffer<double> vectors;
  double residual = 0;
  Buffer<Id> component_sizes;
  Buffer<double> component_eigenvalues;
  int iterations = 0;
  double eigenvalue = 0;
};

SmallestPairs smallest_pairs(Backend& backend, const Edges& edges, const FiedlerOptions& options);

}  // namespace goku::GOKU_BACKEND
