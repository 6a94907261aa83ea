#include "linalg/system.hpp"

#include "linalg/cg/spectral_gap.hpp"

namespace goku::GOKU_BACKEND {
namespace {

std::shared_ptr<const Factor> factor_within([[maybe_unused]] Backend& backend,
                                            [[maybe_unused]] const Edges& edges,
                                            [[maybe_unused]] const FactorBudget& budget,
                                            [[maybe_unused]] const Adjacency* adjacency = nullptr) {
  if constexpr (kCanFactor) return try_factor(backend, edges, budget, adjacency);
  return nullptr;
}

/// For each component, the row of its node with the most neighbours, or kNone if elimination has
/// left none of its nodes. Node u has the row position[u].
Buffer<Id> largest_hubs(Backend& backend, const Components& components, const Rows& rows,
                        const Buffer<Id>& position) {
  const auto best = filled<Key>(backend, components.count(), 0);
  const auto of = components.of;
  for_each(backend, of.size(), [=] GOKU_DEVICE(Index u) {
    const Id row = position[u];
    if (row >= rows.count) return;
    atomic_max(best[of[u]], Key(rows.length(row) + 1) << 32 | Key(INT32_MAX - row));
  });
  return tabulate<Id>(backend, best.size(), [=] GOKU_DEVICE(Index k) {
    return best[k] == 0 ? kNone : INT32_MAX - Id(best[k] & INT32_MAX);
  });
}

/// Gives the system a forest on `level`, whose graph is `edges`, if that is a small world.
bool find_forest(Backend& backend, const Plan& plan, const Edges& edges, const Level& level,
                 System& system) {
  const auto matrix = level.laplacian.as<float>();
  system.forest = find_shallow_forest(
      backend, edges, matrix,
      largest_hubs(backend, system.components, matrix.rows, level.reduction.position),
      plan.small_world_hops);
  return system.forest.has_value();
}

/// Sets up bounded Jacobi steps on the graph as it stands, if it is a small world.
bool try_small_world(Backend& backend, const Plan& plan, const Adjacency& adjacency,
                     System& system) {
  Level level;
  level.reduction.position = sequence(backend, system.edges.nodes);
  level.laplacian = make_fp32_laplacian(backend, system.edges, adjacency);
  if (!find_forest(backend, plan, system.edges, level, system)) return false;
  system.position = level.reduction.position;
  system.levels = {level};
  return true;
}

/// Eliminates the nodes of low degree, and sets up conjugate gradients on the rest: with Jacobi
/// where that is enough, and otherwise with multigrid.
void prepare_iteration(Backend& backend, const Plan& plan, System& system) {
  const bool only_probes = plan.small_world_hops > 0;
  const bool has_room = only_probes || system.has_room_for_fp32();
  Edges core = system.edges;
  const Level& first = system.levels.emplace_back(make_level(
      backend, core, system.suits_fp32 && has_room, plan.first_level_nodes, system.laplacian));
  system.position = first.reduction.position;
  if (core.nodes <= kMaxExactNodes) system.small_core = core;
  if (core.nodes > plan.coarsest_nodes && only_probes && plan.eliminates_first &&
      find_forest(backend, plan, core, first, system)) {
    return;
  }
  // A solver for probes gets here only if the graph's diameter is large. The spectral gap is then
  // too small for Jacobi's preconditioner, so it is not measured.
  if (core.nodes > plan.coarsest_nodes && !only_probes &&
      has_gap(backend, core,
              first.reduction.rounds.empty() ? system.components : find_components(backend, core),
              first.laplacian, plan.jacobi_gap)) {
    system.jacobi_gap = kSureShareOfGap * plan.jacobi_gap;
    return;
  }
  system.allow_for_weak_cuts(plan);
  add_coarse_levels(backend, std::exchange(core, {}), plan, system.suits_fp32 && has_room,
                    system.levels);
}

void choose_path(Backend& backend, const Plan& plan, const Adjacency* adjacency, System& system) {
  if (plan.small_world_hops > 0 && !plan.eliminates_first &&
      try_small_world(backend, plan,
                      adjacency != nullptr ? *adjacency : make_adjacency(backend, system.edges),
                      system)) {
    return;
  }
  system.factor = factor_within(backend, system.edges, plan.factor, adjacency);
  if (!system.factor) return prepare_iteration(backend, plan, system);
  if constexpr (kCanFactor) system.position = factor_positions(*system.factor);
  // Substitution needs a quarter as many panels as multigrid does.
  system.panel_row_bytes *= 4;
}

}  // namespace

SolverPath System::path() const {
  if (factor) return SolverPath::factor;
  if (edges.count() == 0) return SolverPath::none;
  if (forest || jacobi_gap > 0) return SolverPath::jacobi;
  if (levels.front().remaining() == 0) return SolverPath::elimination;
  return levels.front().inverse.empty() ? SolverPath::multigrid : SolverPath::dense;
}

void System::note_in(SolverLog& log) const {
  log.note_path(path(), edges.nodes, path() == SolverPath::multigrid ? std::ssize(levels) : 0);
}

System make_system(Backend& backend, const Edges& edges, const Workload& workload,
                   const KnownParts& known) {
  System system{edges,
                known.components != nullptr ? *known.components : find_components(backend, edges)};
  if (workload.precise) {
    system.laplacian =
        known.laplacian != nullptr ? *known.laplacian : make_laplacian(backend, edges, false);
  }
  const Plan plan = make_plan(
      backend, edges, known.weights ? *known.weights : weight_range(backend, edges), workload);
  system.suits_fp32 = plan.fits_fp32;
  system.panel_row_bytes = backend.memory.panel_row_bytes();
  choose_path(backend, plan, known.adjacency, system);
  backend.solves.count_setup();
  system.note_in(backend.solves);
  return system;
}

std::shared_ptr<const Factor> factor_if_cheap(Backend& backend, const Edges& edges,
                                              const FactorBudget& budget,
                                              const Adjacency* adjacency) {
  auto factor = factor_within(backend, edges, budget, adjacency);
  if (factor) {
    backend.solves.count_setup();
    backend.solves.note_path(SolverPath::factor, edges.nodes);
  }
  return factor;
}

}  // namespace goku::GOKU_BACKEND
