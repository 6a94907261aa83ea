#include "solve/resistance.hpp"

#include <cmath>
#include <optional>

#include "common/convergence.hpp"
#include "graph/forest.hpp"
#include "solve/energy.hpp"
#include "solve/projections.hpp"
#include "solve/sharing.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// Up to here a dense inverse costs no more than a sketch.
constexpr Index kSmallCore = 96;

/// A graph with no bridges and no isolated nodes, and the sums of its columns so far.
struct Moments {
  Projected graph;
  /// Σ t and Σ t², with t = w·((PZ)_u − (PZ)_v)² in one column.
  Buffer<Sums> sums;

  /// The estimate of w·R, held within its bounds: w/d ≤ w·R ≤ 1.
  [[nodiscard]] GOKU_DEVICE double leverage(Index e, double columns) const {
    const double a = graph.edges.w[e] / graph.degree[graph.edges.u[e]];
    const double b = graph.edges.w[e] / graph.degree[graph.edges.v[e]];
    return smaller(1.0, larger(larger(a, b), a + b - 2 * a * b + sums[e].first / columns));
  }
};

template <class T>
void accumulate(Backend& backend, const Moments& sketch, const Panel<T, kProjectionWidth>& smooth) {
  for_each(backend, sketch.graph.edges.count(), [=] GOKU_DEVICE(Index e) {
    const T* a = &smooth(sketch.graph.edges.u[e], 0);
    const T* b = &smooth(sketch.graph.edges.v[e], 0);
    const T w = T(sketch.graph.edges.w[e]);
    constexpr int kLanes = 4;
    T first[kLanes] = {};
    T second[kLanes] = {};
    for (int c = 0; c < kProjectionWidth; c += kLanes) {
      for (int lane = 0; lane < kLanes; ++lane) {
        const T t = w * square(a[c + lane] - b[c + lane]);
        first[lane] += t;
        second[lane] += t * t;
      }
    }
    Sums& moments = sketch.sums[e];
    moments.first += (first[0] + first[2]) + (first[1] + first[3]);
    moments.second += (second[0] + second[2]) + (second[1] + second[3]);
  });
}

/// Σ over edges of the squared relative error.
double squared_errors(Backend& backend, const Moments& sketch, double columns) {
  return sum(backend, sketch.graph.edges.count(), [=] GOKU_DEVICE(Index e) {
    const Sums moments = sketch.sums[e];
    const double scatter = larger(0.0, moments.second * columns - square(moments.first));
    return scatter / (square(columns * sketch.leverage(e, columns)) * (columns - 1));
  });
}

Buffer<double> estimates(Backend& backend, const Moments& sketch, double columns) {
  return tabulate<double>(backend, sketch.graph.edges.count(), [=] GOKU_DEVICE(Index e) {
    return sketch.leverage(e, columns) / sketch.graph.edges.w[e];
  });
}

/// Adds this rank's panels from `next` up to `end`, and returns its next one. Ranks take turns.
template <class T>
Index add_panels(Backend& backend, Projections<T>& projections, const Moments& own, Index next,
                 Index end) {
  Ranks& ranks = *backend.ranks;
  std::string failure;
  try {
    for (; next < end; next += ranks.size) accumulate(backend, own, projections.panel(next));
  } catch (const ConvergenceError& error) {
    failure = error.what();
  }
  try {
    // A rank that would only wait for the others solves ahead.
    if (failure.empty() && next - ranks.rank < end) projections.panel(next);
  } catch (const ConvergenceError&) {  // NOLINT(bugprone-empty-catch): it recurs if it is needed.
  }
  ranks.meet(Key(end) << 8 | sizeof(T));
  // All ranks go on to fp64 together.
  if (failure = ranks.first_text(failure); !failure.empty()) throw ConvergenceError(failure);
  return next;
}

/// `share` is this graph's part of all the edges; the others are bridges, with no error.
/// Gives up once it expects to need more than `most_columns`. It goes in stages, each to the number
/// of panels that the last one foretells, so that number does not depend on the ranks.
template <class T>
std::optional<EdgeResistances> run_sketch(Backend& backend, const Projected& graph,
                                          const Hierarchy& hierarchy, double error, double share,
                                          double most_columns, Random random) {
  const Edges edges = graph.edges;
  const Moments own{graph, filled(backend, edges.count(), Sums{})};
  Projections<T> projections(backend, graph, hierarchy, larger(error, 1e-5), random);
  // The margin covers the estimate's own noise, and the solves' error.
  const double wanted = 0.9 * error;
  for (Index panels = 1, next = backend.ranks->rank;;) {
    next = add_panels(backend, projections, own, next, panels);
    const Moments all{graph, sum_over_ranks(backend, own.sums)};
    const auto columns = double(panels * kProjectionWidth);
    const double reached =
        std::sqrt(share * squared_errors(backend, all, columns) / double(edges.count()));
    if (std::isnan(reached)) fail_on_weights("the resistances overflowed");
    if (reached <= wanted) {
      return EdgeResistances{estimates(backend, all, columns), reached, Index(columns)};
    }
    const double needed = columns * square(reached / wanted);
    if (needed - columns > most_columns) return {};
    // A forecast from few columns is rough, so a stage grows at most eightfold.
    panels = larger(panels + 1, smaller(8 * panels, Index(std::round(needed / kProjectionWidth))));
  }
}

/// What the two exact ways cost, in columns of a sketch.
struct ExactCost {
  double dense;
  double solves;
};

ExactCost exact_cost(Backend& backend, const Edges& edges) {
  const auto n = double(edges.nodes);
  const auto m = double(edges.count());
  const bool suits_dense = n <= 8192 && weight_range(backend, edges).spread() <= kMaxPreciseSpread;
  if (!suits_dense) return {kInfinity, 4 * m};
  return {n <= kSmallCore ? 0 : n * n * n / (8 * m), 4 * m};
}

Buffer<double> exact_resistances(Backend& backend, const Edges& edges, const ExactCost& cost) {
  const Index n = edges.nodes;
  const auto inverse =
      cost.dense < cost.solves ? grounded_inverse(backend, edges) : Buffer<double>();
  if (inverse.empty()) return solve_pairs(backend, make_system(backend, edges), {edges.u, edges.v});
  return tabulate<double>(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    const Index u = edges.u[e];
    const Index v = edges.v[e];
    return inverse[u * n + u] + inverse[v * n + v] - 2 * inverse[u * n + v];
  });
}

EdgeResistances core_resistances(Backend& backend, const Edges& edges, double error, double share,
                                 Random random) {
  const ExactCost cost = exact_cost(backend, edges);
  if (const double most = smaller(cost.dense, cost.solves); error > 0 && most > 0) {
    expect_same_work(backend, edges, random);
    backend.ranks->meet(ordered_bits(error));
    const Hierarchy hierarchy = build_hierarchy(backend, edges, Demand::rough);
    const Projected graph = make_projected(backend, edges);
    const auto found = in_fastest_precision(hierarchy, [&](auto zero) {
      return run_sketch<decltype(zero)>(backend, graph, hierarchy, error, share, most, random);
    });
    if (found) return *found;
  }
  return {exact_resistances(backend, edges, cost)};
}

Edges without_isolated_nodes(Backend& backend, const Edges& edges) {
  const auto used = filled<Id>(backend, edges.nodes, 0);
  for_each(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    atomic_store(used[edges.u[e]], Id{1});
    atomic_store(used[edges.v[e]], Id{1});
  });
  const auto kept = select(backend, edges.nodes, [=] GOKU_DEVICE(Index u) { return used[u] != 0; });
  if (kept.size() == edges.nodes) return edges;
  return renumber(backend, edges, places_in(backend, kept, edges.nodes), kept.size());
}

}  // namespace

// No current between an edge's ends crosses a bridge, so the other edges are solved without them.
EdgeResistances edge_resistances(Backend& backend, const Edges& edges, double error,
                                 Random random) {
  backend.progress.enter("resistances");
  const auto is_bridge = find_bridges(backend, edges);
  const auto on_cycles =
      select(backend, edges.count(), [=] GOKU_DEVICE(Index e) { return is_bridge[e] == 0; });
  const auto values =
      tabulate<double>(backend, edges.count(), [=] GOKU_DEVICE(Index e) { return 1 / edges.w[e]; });
  if (on_cycles.empty()) return {values};

  const Edges core = without_isolated_nodes(backend, subgraph(backend, edges, on_cycles));
  const double share = double(core.count()) / double(edges.count());
  const EdgeResistances found = core_resistances(backend, core, error, share, random);
  for_each(backend, core.count(),
           [=] GOKU_DEVICE(Index i) { values[on_cycles[i]] = found.values[i]; });
  return {values, found.error, found.columns};
}

}  // namespace goku::GOKU_BACKEND
