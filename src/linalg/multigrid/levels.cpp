#include "linalg/multigrid/levels.hpp"

#include "linalg/multigrid/aggregation.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// The work of one visit to a level, which makes about four passes over the nodes for each pass
/// over the arcs.
Index work(const Backend& backend, const Level& level) {
  return level.laplacian.rows.entries + 4 * level.nodes() + dense_tuning(backend).level_overhead;
}

void link(Backend& backend, Level& fine, const Buffer<Id>& group, Level& coarse) {
  fine.coarse_row = gather(backend, coarse.reduction.position, group);
  const Groups groups = group_by(backend, fine.coarse_row, coarse.nodes());
  fine.group_rows = make_rows(backend, groups.offsets);
  fine.group_members = groups.members;
}

/// Gives each level one or two conjugate-gradient steps. A second step doubles the visits to all
/// the levels below, so it is taken only where the work of each level, times its visits, still
/// falls geometrically.
void choose_steps(const Backend& backend, std::vector<Level>& levels) {
  double allowed = static_cast<double>(work(backend, levels.front()));
  for (std::size_t depth = 1; depth < levels.size(); ++depth) {
    Level& level = levels[depth];
    allowed *= 0.8;  // The whole cycle then costs at most five times its first level.
    const bool exact = level.remaining() == 0 || !level.inverse.empty();
    level.cg_steps = !exact && 2.0 * static_cast<double>(work(backend, level)) <= allowed ? 2 : 1;
    allowed /= level.cg_steps;
  }
}

}  // namespace

bool try_inverting(Backend& backend, Level& level, const Edges& edges) {
  const Index n = edges.nodes;
  const double spread = weight_range(backend, edges).spread();
  if (spread > kMaxDenseSpread) return false;
  level.inverse = grounded_inverse(backend, edges);
  if (level.inverse.empty()) return false;
  level.inverse_error = 1e-15 * double(n * n) * spread;
  level.inverse_rows = make_rows(
      backend, tabulate<Index>(backend, n + 1, [=] GOKU_DEVICE(Index row) { return row * n; }));
  return true;
}

Laplacian copy_for_level(Backend& backend, const Laplacian& whole, bool with_fp32) {
  return {whole.rows, whole.neighbour, make_reals(backend, whole.weight.fp64, with_fp32),
          make_reals(backend, whole.inverse_degree.fp64, with_fp32)};
}

Level make_level(Backend& backend, Edges& edges, bool with_fp32, Index enough,
                 const Laplacian& whole) {
  backend.progress.tick();
  Level level;
  level.reduction = eliminate(backend, edges, with_fp32, enough);
  if (whole.rows.count > 0 && level.reduction.rounds.empty()) {
    level.laplacian = copy_for_level(backend, whole, with_fp32);
  } else {
    level.laplacian = make_laplacian(backend, edges, with_fp32);
  }
  return level;
}

void add_coarse_levels(Backend& backend, Edges edges, const Plan& plan, bool with_fp32,
                       std::vector<Level>& levels) {
  for (Index budget = plan.edge_growth * edges.count(); edges.count() > 0;) {
    budget -= edges.count();
    if ((edges.nodes <= plan.coarsest_nodes && try_inverting(backend, levels.back(), edges)) ||
        budget < edges.count())
      break;
    const Aggregation merged = aggregate(backend, edges, levels.back().laplacian.as<double>());
    edges = merged.coarse;
    Level coarse = make_level(backend, edges, with_fp32, plan.coarse_level_nodes);
    link(backend, levels.back(), merged.group, coarse);
    levels.push_back(coarse);
  }
  choose_steps(backend, levels);
}

}  // namespace goku::GOKU_BACKEND
