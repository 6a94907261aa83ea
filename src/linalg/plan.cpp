#include "linalg/plan.hpp"

namespace goku::GOKU_BACKEND {

FactorBudget factor_budget(const Workload& workload, Index nodes) {
  if (!workload.may_factor) return {0, 0};
  if (workload.table_pairs > 0) {
    return {kInfinity, kFlopsOfAPair * double(workload.table_pairs) / (double(nodes) / 16 + 1)};
  }
  const FactorBudget budget = workload.solves == Workload::few      ? kFactorForFewSolves
                              : workload.solves == Workload::dozens ? kFactorForDozensOfSolves
                                                                    : kFactorForHundredsOfSolves;
  const double effort = larger(1.0, square(kErrorOfDozensOfSolves / workload.sketch_error));
  return {budget.cubes_per_node * effort, budget.flops_per_edge * effort};
}

Plan make_plan(const Backend& backend, const Edges& edges, const WeightRange& weights,
               const Workload& workload) {
  const Index nodes = edges.nodes;
  const bool fits_fp32 = weights.least >= kLeastFp32Weight && weights.most <= kMostFp32Weight;
  const bool is_sparse = double(edges.count()) < kSparseEdgesPerNode * double(nodes);
  const int hops = workload.solves == Workload::few ? kRewiredWorldHops : kSmallWorldHops;
  // A GPU ends the multigrid levels early, with a large dense inverse, if there is room. The
  // inverses of two graphs and cuSOLVER's workspace take 40 bytes for each cell of one inverse, and
  // the widest panels take 1,200 bytes for each node.
  const bool has_large_inverse =
      kOnGpu && backend.direct && weights.spread() <= kMaxPreciseSpread &&
      backend.memory.has_spare(40.0 * square(kTuning.coarsest_nodes) + 1200 * double(nodes));
  const Index coarsest = (has_large_inverse ? kTuning : kCpuTuning).coarsest_nodes;
  // A large dense inverse makes further rounds of elimination needless. But for precise solves the
  // first level is eliminated as far as possible, which keeps trees and chains exact.
  const Index stop_eliminating_at = has_large_inverse ? coarsest : 0;
  return {.factor = workload.only_probes && workload.solves == Workload::dozens &&
                            workload.may_factor && !is_sparse
                        ? kFactorForProbes
                        : factor_budget(workload, nodes),
          .small_world_hops = workload.only_probes && fits_fp32 ? hops : 0,
          .eliminates_first = is_sparse,
          .jacobi_gap = workload.precise ? kJacobiGapOfPreciseSolves : kJacobiGapOfRoughSolves,
          .coarsest_nodes = coarsest,
          .first_level_nodes = workload.precise ? 0 : stop_eliminating_at,
          .coarse_level_nodes = stop_eliminating_at,
          .edge_growth = backend.memory.is_lean() ? kLeanEdgeGrowth : kMostEdgeGrowth,
          .fits_fp32 = fits_fp32,
          .has_wide_weights = weights.spread() > kMaxFp32Spread};
}

}  // namespace goku::GOKU_BACKEND
