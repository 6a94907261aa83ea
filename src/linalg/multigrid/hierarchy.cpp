#include "linalg/multigrid/hierarchy.hpp"

#include "linalg/multigrid/aggregation.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// Up to here, applying a dense inverse is cheaper than another level.
constexpr Index kMaxCoarsestNodes = 64;
/// The same on a GPU, whose cache holds this one, and which inverts it in about a millisecond.
constexpr Index kMaxCoarsestNodesOnGpu = 1024;
/// Coarsening stops when the levels together hold this many times the first one's edges.
constexpr Index kMaxEdgeGrowth = 5;
constexpr Index kLeanEdgeGrowth = 2;

/// fp32 holds such weights, their squares and their sums.
bool fits_fp32(const WeightRange& range) { return range.least >= 1e-8 && range.most <= 1e8; }
/// Past this spread, a graph with weak cuts has solutions whose differences fp32 would lose.
constexpr double kMaxFp32Spread = 1e4;

/// Jacobi needs up to ½·√(2/gap)·ln(2/tolerance) steps: 60 at a gap of 0.05 and a tolerance of
/// 1e-8. A rough solve needs a quarter of that logarithm, so it can bear a smaller gap.
double gap_for(Demand demand) { return demand >= Demand::precise ? 0.05 : 0.01; }

/// A visit makes about four passes over the nodes for each one over the arcs. On a GPU, its
/// launches take as long as a million of those.
Index work(const Backend& backend, const Level& level) {
  return level.laplacian.rows.entries + 4 * level.nodes() +
         (kOnGpu && backend.direct ? 1'000'000 : 0);
}

Level make_level(Backend& backend, Edges& edges, bool with_fp32, Index enough,
                 const Laplacian* whole = nullptr) {
  backend.progress.tick();
  Level level;
  level.reduction = eliminate(backend, edges, with_fp32, enough);
  if (whole != nullptr && level.reduction.rounds.empty()) {
    level.laplacian = {whole->rows, whole->neighbour,
                       make_reals(backend, whole->weight.fp64, with_fp32),
                       make_reals(backend, whole->inverse_degree.fp64, with_fp32)};
  } else {
    level.laplacian = make_laplacian(backend, edges, with_fp32);
  }
  return level;
}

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

void link(Backend& backend, Level& fine, const Buffer<Id>& group, Level& coarse) {
  fine.coarse_row = gather(backend, coarse.reduction.position, group);
  const Groups groups = group_by(backend, fine.coarse_row, coarse.nodes());
  fine.group_rows = make_rows(backend, groups.offsets);
  fine.group_members = groups.members;
}

/// A second step on a level doubles the visits to all below it. It is taken wherever the work of
/// each level, times its visits, still falls geometrically.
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

// Each is about where multigrid and the factor tie, on the graphs of ./dev bench. Random edges fill
// a factor more than a search foretells.
FactorBudget budget_for(Demand demand) {
  if (demand == Demand::unfactored) return {0, 0};
  if (demand == Demand::once) return {500, 8'000};
  return demand == Demand::many ? FactorBudget{1'500'000, 100'000} : FactorBudget{70'000, 15'000};
}

Hierarchy build_hierarchy(Backend& backend, const Edges& edges, Demand demand,
                          const Laplacian* whole) {
  if constexpr (kCanFactor) {
    Hierarchy out;
    out.factor = try_factor(backend, edges, budget_for(demand));
    if (out.factor) {
      out.suits_fp32 = fits_fp32(weight_range(backend, edges));
      out.panel_row_bytes = 4 * backend.memory.panel_row_bytes();
      out.position = factor_positions(*out.factor);
      return out;
    }
  }
  return build_multigrid(backend, edges, demand, whole);
}

Hierarchy build_multigrid(Backend& backend, Edges edges, Demand demand, const Laplacian* whole) {
  Hierarchy out;
  const WeightRange range = weight_range(backend, edges);
  out.suits_fp32 = fits_fp32(range);
  out.panel_row_bytes = backend.memory.panel_row_bytes();
  // A solver that takes one column at a time does so in fp64.
  const auto with_fp32 = [&] {
    return out.suits_fp32 && out.panel_row_bytes >= 16 * sizeof(float);
  };
  auto& levels = out.levels;
  // Two graphs' inverses and cuSOLVER's workspace must fit beside the widest panels.
  const bool goes_dense =
      kOnGpu && backend.direct && range.spread() <= kMaxPreciseSpread &&
      backend.memory.has_spare(40.0 * square(kMaxCoarsestNodesOnGpu) + 1200 * double(edges.nodes));
  const Index coarsest = goes_dense ? kMaxCoarsestNodesOnGpu : kMaxCoarsestNodes;
  // A precise demand has the first level eliminated to the end, which keeps trees and chains exact.
  const Index enough = goes_dense ? coarsest : 0;
  levels.push_back(
      make_level(backend, edges, with_fp32(), demand < Demand::precise ? enough : 0, whole));
  out.position = levels.front().reduction.position;
  if (edges.nodes <= kMaxExactNodes) out.small_core = edges;
  if (edges.nodes > coarsest &&
      has_gap(backend, edges, levels.front().laplacian, gap_for(demand))) {
    out.jacobi_gap = kSureShareOfGap * gap_for(demand);
    return out;
  }

  out.has_weak_cuts = range.spread() > kMaxFp32Spread;
  out.suits_fp32 = out.suits_fp32 && !out.has_weak_cuts;
  const Index growth = backend.memory.is_lean() ? kLeanEdgeGrowth : kMaxEdgeGrowth;
  for (Index budget = growth * edges.count(); edges.count() > 0;) {
    budget -= edges.count();
    if ((edges.nodes <= coarsest && try_inverting(backend, levels.back(), edges)) ||
        budget < edges.count())
      break;
    const Aggregation merged = aggregate(backend, edges, levels.back().laplacian.as<double>());
    edges = merged.coarse;
    Level coarse = make_level(backend, edges, with_fp32(), enough);
    link(backend, levels.back(), merged.group, coarse);
    levels.push_back(coarse);
  }
  choose_steps(backend, levels);
  return out;
}

}  // namespace goku::GOKU_BACKEND
