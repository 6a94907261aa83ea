#include "linalg/reweighting.hpp"

#include <utility>

#include "core/text.hpp"
#include "linalg/cg/spectral_gap.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// The drift: the largest ratio of an edge's weight to its weight `before`, divided by the least
/// such ratio.
double drift_from(Backend& backend, const Buffer<double>& before, Edges edges) {
  const auto now = edges.w;
  edges.w = tabulate<double>(backend, now.size(),
                             [=] GOKU_DEVICE(Index e) { return now[e] / before[e]; });
  return weight_range(backend, edges).spread();
}

bool is_whole_graph(const System& system, std::size_t depth) {
  return depth == 0 && system.levels.front().reduction.rounds.empty();
}

std::vector<LevelRecipe> make_recipes(Backend& backend, const System& system) {
  std::vector<LevelRecipe> recipes(system.levels.size());
  Edges above = system.edges;
  for (std::size_t depth = 0; depth < recipes.size(); ++depth) {
    if (is_whole_graph(system, depth)) continue;
    recipes[depth] =
        make_recipe(backend, system.levels[depth], above,
                    depth == 0 ? system.position : system.levels[depth - 1].coarse_row);
    above = recipes[depth].core;
  }
  return recipes;
}

}  // namespace

void Reweighting::apply(Backend& backend, const Buffer<double>& weights, System& system) {
  if (chosen_for_.empty() && !system.factor) chosen_for_ = system.edges.w;
  system.edges.w = weights;
  const std::string_view why_not = try_keeping(backend, system);
  if (why_not.empty()) return system.note_in(backend.solves);
  backend.solves.note_fallback(text("a fresh set-up, since ", why_not));
  set_up_afresh(backend, system);
}

std::string_view Reweighting::try_keeping(Backend& backend, System& system) {
  const Edges& edges = system.edges;
  if (edges.count() == 0) return {};
  if (!adjacency_) {
    adjacency_ = {system.laplacian.rows, system.laplacian.neighbour,
                  make_adjacency(backend, edges).edge};
  }
  system.laplacian = weigh_laplacian(backend, *adjacency_, edges.w, false);
  if constexpr (kCanFactor) {
    if (system.factor) {
      system.factor = refactor(backend, *system.factor, edges);
      return {};
    }
  }
  return try_keeping_levels(backend, make_plan(backend, edges, weight_range(backend, edges), {}),
                            system);
}

std::string_view Reweighting::try_keeping_levels(Backend& backend, const Plan& plan,
                                                 System& system) {
  const SolverPath path = system.path();
  const bool is_exact = path == SolverPath::elimination || path == SolverPath::dense;
  const double drift = is_exact ? 1 : drift_from(backend, chosen_for_, system.edges);
  if (path == SolverPath::multigrid && drift > kMostWeightDrift)
    return "the weights have moved too far from those that chose the aggregates";
  if (system.edges.count() + kMaxEliminatedDegree * system.edges.nodes + 2 > kMaxCount)
    return "the graph is too large to number the terms of its levels";
  if (recipes_.empty()) recipes_ = make_recipes(backend, system);

  system.suits_fp32 = plan.fits_fp32;
  if (path != SolverPath::jacobi) system.allow_for_weak_cuts(plan);
  const bool with_fp32 = system.suits_fp32 && system.has_room_for_fp32();
  Edges core = system.edges;
  for (std::size_t depth = 0; depth < system.levels.size(); ++depth) {
    Level& level = system.levels[depth];
    if (is_whole_graph(system, depth)) {
      level.laplacian = copy_for_level(backend, system.laplacian, with_fp32);
    } else if (auto left = follow_recipe(backend, recipes_[depth], core.w, with_fp32, level)) {
      core = std::move(*left);
    } else {
      return "elimination had dropped an edge that the new weights need";
    }
    if (depth == 0 && system.small_core) system.small_core = core;
  }
  if (Level& last = system.levels.back();
      !last.inverse.empty() &&
      (core.nodes > plan.coarsest_nodes || !try_inverting(backend, last, core))) {
    return "the weights span too wide a range for the dense inverse";
  }
  if (path != SolverPath::jacobi) return {};

  system.jacobi_gap = kSureShareOfGap * plan.jacobi_gap;
  if (drift <= kMostWeightDrift) {
    system.jacobi_gap /= drift;
    return {};
  }
  chosen_for_ = system.edges.w;
  const bool is_expander = has_gap(
      backend, core, is_whole_graph(system, 0) ? system.components : find_components(backend, core),
      system.levels.front().laplacian, plan.jacobi_gap);
  return is_expander ? "" : "the weights leave too small a spectral gap for Jacobi";
}

void Reweighting::set_up_afresh(Backend& backend, System& system) {
  // The elimination order does not depend on the weights, so a factor that cost too much before
  // still costs too much.
  system = make_system(backend, system.edges, {.may_factor = false},
                       {.components = &system.components, .laplacian = &system.laplacian});
  chosen_for_ = {};
  recipes_.clear();
}

}  // namespace goku::GOKU_BACKEND
