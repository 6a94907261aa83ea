#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "goku/array.hpp"
#include "goku/context.hpp"
#include "goku/graph.hpp"
#include "goku/resistance.hpp"
#include "goku/solver_report.hpp"

namespace goku {

/// The options of a comparison.
struct CompareOptions {
  /// A class for each node, in the same memory as the graphs. A negative class marks an unlabelled
  /// node. If this is null, homophily is not measured.
  IndexPointer labels = nullptr;
  /// The seed of the random vectors that estimates use.
  std::uint64_t seed = 0;
  /// Compute exact spectra only for components of up to 500 nodes, and estimate the others. The
  /// usual limit is 3,000 nodes, which takes seconds.
  bool quick = false;
};

/// What is measured of each graph.
struct GraphMeasures {
  std::int64_t edges = 0;
  /// The number of connected components, isolated nodes included.
  std::int64_t components = 0;
  /// The two graphs' estimates use the same random vectors, so their ratio is more accurate than
  /// their standard errors suggest.
  TotalResistance total_resistance;
  /// λ₂, the Laplacian's second smallest eigenvalue. It is 0 if the graph is disconnected.
  double eigenvalue = 0;
  /// Of the edges with two labelled ends, the share whose ends have one label. It is empty if there
  /// is no such edge.
  std::optional<double> homophily;
  /// The Laplacian's eigenvalues, increasing; estimates unless `spectral_error_exact`.
  std::vector<double> spectrum;
};

/// How a graph differs from the one that it was made from.
struct Comparison {
  GraphMeasures before;
  GraphMeasures after;
  /// Edges that only `after` has, and that only `before` has.
  std::int64_t added = 0;
  std::int64_t removed = 0;
  /// ‖λ(after) − λ(before)‖₂/‖λ(before)‖₂ over the sorted Laplacian eigenvalues.
  double spectral_error = 0;
  bool spectral_error_exact = true;
  /// The extremes of xᵀL_after·x/xᵀL_before·x. The least is 0 where `after` splits a component,
  /// and the greatest is infinite where it joins two.
  double quadratic_form_min = 1;
  double quadratic_form_max = 1;
  std::vector<std::string> warnings;
  SolverReport solver = {};
};

/// Measures two graphs on the same nodes.
template <Memory M = Memory::host>
Comparison compare(const Context& context, const BasicGraphView<M>& before,
                   const BasicGraphView<M>& after, const CompareOptions& options = {});

}  // namespace goku
