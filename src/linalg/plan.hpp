#pragma once

// Turns what a caller wants of a solver into the methods that are worth trying. A plan depends on
// sizes, weights and options alone, and never on time or free memory, so that every run gives the
// same result.

#include <cstdint>

#include "core/tuning.hpp"
#include "graph/edges.hpp"

namespace goku::GOKU_BACKEND {

inline constexpr Tuning kTuning = kOnGpu ? kGpuTuning : kCpuTuning;

/// The thresholds for dense work. Without `direct`, a GPU takes the same steps as the CPU does.
inline Tuning dense_tuning(const Backend& backend) { return backend.direct ? kTuning : kCpuTuning; }

/// What a caller is going to ask of a solver. More solves repay a costlier set-up.
struct Workload {
  enum Solves : std::uint8_t { few, dozens, hundreds };

  Solves solves = dozens;
  /// Whether the solves need most of fp64's digits, and are checked against the whole Laplacian.
  /// A rough solve needs a digit or two.
  bool precise = true;
  /// False where a sparse factor is already known to cost too much.
  bool may_factor = true;
  /// The relative error of the edges' resistances, where a factor would replace their sketch.
  double sketch_error = kErrorOfDozensOfSolves;
  /// How many pairs of nodes need exact resistances, where a factor would give a table of them.
  Index table_pairs = 0;
  /// Whether all solves go through solve_probes(), which bounds its own error on a small world.
  bool only_probes = false;
};

inline constexpr Workload kRoughSolves{.precise = false};
/// A panel or two of rough solves, on a graph that has just been given random edges.
inline constexpr Workload kSolvesAfterRewiring{.solves = Workload::few, .precise = false};

/// The probes of a rough verification, on a graph as the user gave it.
inline constexpr Workload kProbesOfAnInput{.precise = false, .only_probes = true};

/// The workload of those probes on a graph of `edges` edges that has been given `added` random
/// edges.
inline Workload probes_after_adding(Index added, Index edges) {
  const bool is_small_world = added * kEdgesPerRandomEdge >= edges;
  return {.solves = is_small_world ? Workload::few : Workload::dozens,
          .precise = false,
          .may_factor = !is_small_world,
          .only_probes = true};
}

/// The most that a factor may cost before an iterative solver would be quicker. It is 0 where no
/// factor is wanted.
FactorBudget factor_budget(const Workload& workload, Index nodes);

/// How to set up a solver. make_system() takes the first of these paths that works: a factor within
/// the budget; Jacobi steps with a proven error bound, if the graph is a small world; Jacobi, if
/// the graph's spectral gap is large enough; and multigrid.
struct Plan {
  FactorBudget factor;
  /// A graph counts as a small world if nine in ten of its nodes lie within this many hops of its
  /// largest hub. 0 rules out the Jacobi steps with an error bound.
  int small_world_hops;
  /// Whether to eliminate nodes of low degree before those steps, which pays on a sparse graph.
  bool eliminates_first;
  /// The least eigenvalue of D⁻¹L at which Jacobi needs few enough steps.
  double jacobi_gap;
  /// Multigrid ends in a dense inverse of at most this many nodes.
  Index coarsest_nodes;
  /// Elimination stops once this many nodes are left: on the first level, and on the others.
  Index first_level_nodes;
  Index coarse_level_nodes;
  /// Coarsening stops when the levels hold this many times the first level's edges.
  Index edge_growth;
  /// Whether fp32 can hold the weights.
  bool fits_fp32;
  /// Whether the weights span so much that fp32 would lose the flow across a bottleneck.
  bool has_wide_weights;
};

Plan make_plan(const Backend& backend, const Edges& edges, const WeightRange& weights,
               const Workload& workload);

}  // namespace goku::GOKU_BACKEND
