#include "analysis/resistance/edge_resistances.hpp"

#include <cmath>
#include <optional>

#include "analysis/on_host.hpp"
#include "analysis/resistance/pair_resistances.hpp"
#include "analysis/resistance/projections.hpp"
#include "core/convergence.hpp"
#include "graph/blocks.hpp"
#include "linalg/direct/selected_inverse.hpp"
#include "linalg/distributed.hpp"

#ifdef GOKU_BACKEND_CPU
#include "linalg/direct/pattern.hpp"
#else
#include "analysis/resistance/cuda/small_inverses.hpp"
#endif

namespace goku::GOKU_BACKEND {
namespace {

template <class T>
void accumulate(Backend& backend, const Moments& sketch, const Panel<T, kProjectionWidth>& smooth) {
  for_each(backend, sketch.graph.edges.count(), [=] GOKU_DEVICE(Index e) {
    const Id u = sketch.graph.edges.u[e];
    const Id v = sketch.graph.edges.v[e];
    const T w = T(sketch.graph.edges.w[e]);
    constexpr int kLanes = 4;
    T first[kLanes] = {};
    T second[kLanes] = {};
    for (int c = 0; c < kProjectionWidth; c += kLanes) {
      const auto a = Four<T>::of(&smooth(u, c));
      const auto b = Four<T>::of(&smooth(v, c));
      for (int lane = 0; lane < kLanes; ++lane) {
        const T t = w * square(a.at[lane] - b.at[lane]);
        first[lane] += t;
        second[lane] += t * t;
      }
    }
    Sums& moments = sketch.sums[e];
    moments.first += (first[0] + first[2]) + (first[1] + first[3]);
    moments.second += (second[0] + second[2]) + (second[1] + second[3]);
  });
}

/// Groups of edges, called pools. An RMS error is taken over each pool.
struct Pools {
  /// A row of `members` for each pool. With no rows, all the edges form a single pool.
  Rows rows = {};
  Buffer<Id> members = {};
  /// The factor by which the mean squared error of that single pool is multiplied.
  double weight = 1;
};

/// The largest RMS error of a pool. The true RMS error of a pool scatters about its estimate by a
/// share of about 1/√edges, so a small pool's estimate is raised by three times that share.
double worst_pool(Backend& backend, const Pools& pools, const Moments& sketch, double columns) {
  if (pools.rows.count == 0) {
    const Index m = sketch.sums.size();
    const double total =
        sum(backend, m, [=] GOKU_DEVICE(Index e) { return sketch.squared_error(e, columns); });
    return std::sqrt(pools.weight * total / double(m));
  }
  const auto errors = allocate<double>(backend, pools.rows.count);
  sum_rows<double, 1>(
      backend, pools.rows,
      [=]
      GOKU_DEVICE(Index, Index i, int) { return sketch.squared_error(pools.members[i], columns); },
      [=] GOKU_DEVICE(Index pool, int, double total) {
        const auto edges = double(pools.rows.length(pool));
        errors[pool] = std::sqrt(total / edges) * (1 + 3 / std::sqrt(edges));
      });
  return largest(backend, errors.size(), [=] GOKU_DEVICE(Index pool) { return errors[pool]; });
}

struct Sketched {
  Moments moments;
  double columns;
};

EdgeResistances estimates(Backend& backend, const Moments& sketch, double columns) {
  const Index m = sketch.sums.size();
  const EdgeResistances out{allocate<double>(backend, m), allocate<double>(backend, m),
                            Index(columns)};
  for_each(backend, m, [=] GOKU_DEVICE(Index e) {
    out.values[e] = sketch.leverage(e, columns) / sketch.graph.edges.w[e];
    out.squared_errors[e] = sketch.squared_error(e, columns);
  });
  return out;
}

/// Adds this rank's panels from `next` up to `end`, and returns the number of its next panel. The
/// ranks take the panels in turn.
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
    // A rank that would otherwise wait for the others solves its next panel in advance.
    if (failure.empty() && next - ranks.rank < end) projections.panel(next);
  } catch (const ConvergenceError&) {  // NOLINT(bugprone-empty-catch): it recurs if it is needed.
  }
  ranks.meet(Key(end) << 8 | sizeof(T));
  // If any rank failed, every rank throws, so that all of them retry in fp64 together.
  if (failure = ranks.first_text(failure); !failure.empty()) throw ConvergenceError(failure);
  return next;
}

/// Adds columns until `error` is reached, or gives up once it expects to need more than
/// `most_columns` further columns. It works in stages, each up to the number of panels that the
/// previous stage predicts, so the final number does not depend on the number of ranks.
template <class T>
std::optional<Sketched> run_sketch(Backend& backend, const Projected& graph, const System& system,
                                   double error, const Pools& pools, double most_columns,
                                   Random random) {
  const Edges edges = graph.edges;
  const Moments own{graph, filled(backend, edges.count(), Sums{})};
  Projections<T> projections(backend, graph, system, larger(error, 1e-5), random);
  // The margin covers the estimate's own noise, and the solves' error.
  const double wanted = 0.9 * error;
  for (Index panels = 1, next = backend.ranks->rank;;) {
    next = add_panels(backend, projections, own, next, panels);
    const Moments all{graph, sum_over_ranks(backend, own.sums)};
    const auto columns = double(panels * kProjectionWidth);
    const double reached = worst_pool(backend, pools, all, columns);
    if (std::isnan(reached)) fail_on_weights("the resistances overflowed");
    if (reached <= wanted) return Sketched{all, columns};
    const double needed = columns * square(reached / wanted);
    if (needed - columns > most_columns) return {};
    // A forecast from few columns is rough, so a stage grows at most eightfold.
    panels = larger(panels + 1, smaller(8 * panels, Index(std::round(needed / kProjectionWidth))));
  }
}

/// The costs of the two exact ways, a dense inverse or a solve for each edge, in columns of a
/// sketch.
struct ExactCost {
  double dense;
  double solves;
};

ExactCost exact_cost(Backend& backend, const Edges& edges) {
  const auto n = double(edges.nodes);
  const auto m = double(edges.count());
  // One column of a sketch costs as much as 8·m of the dense inverse's n³ operations.
  const bool suits_dense = edges.nodes <= kMaxTableNodes && backend.memory.has_spare(16 * n * n) &&
                           weight_range(backend, edges).spread() <= kMaxPreciseSpread;
  if (!suits_dense) return {kInfinity, kRoughSolvesPerExactSolve * m};
  return {n <= kDenseResistanceNodes ? 0 : n * n * n / (8 * m), kRoughSolvesPerExactSolve * m};
}

Buffer<double> exact_resistances(Backend& backend, const Edges& edges, const ExactCost& cost) {
  const Index n = edges.nodes;
#ifndef GOKU_BACKEND_CPU
  if (backend.direct && n > kGpuTuning.dense_batch_nodes) {
    if (const auto values = invert_small_components(backend, edges); !values.empty()) return values;
  }
#endif
  const auto inverse =
      cost.dense < cost.solves ? grounded_inverse(backend, edges) : Buffer<double>();
  if (inverse.empty()) {
#ifndef GOKU_BACKEND_CPU
    if (backend.direct) {
      const auto exact =
          invert_on_host(job_for_host(backend, edges), {kInfinity, kInfinity}, backend.solves);
      if (exact) return upload(backend, exact->of_edges.data(), edges.count());
    }
#endif
    return solve_pairs(backend, make_system(backend, edges), {edges.u, edges.v});
  }
  backend.solves.note_path(SolverPath::dense, n);
  return tabulate<double>(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    const Index u = edges.u[e];
    const Index v = edges.v[e];
    return inverse[u * n + u] + inverse[v * n + v] - 2 * inverse[u * n + v];
  });
}

EdgeResistances core_resistances(Backend& backend, const Edges& edges, double error,
                                 const Pools& pools, Random random) {
  const ExactCost cost = exact_cost(backend, edges);
  if (const double most = smaller(cost.dense, cost.solves); error > 0 && most > 0) {
    expect_same_work(backend, edges, random);
    backend.ranks->meet(ordered_bits(error));
    System system = make_system(backend, edges, {.precise = false, .may_factor = false});
    const Projected graph = make_projected(backend, edges);
    const auto found = in_fastest_precision(backend, system, [&](auto zero) {
      return run_sketch<decltype(zero)>(backend, graph, system, error, pools, most, random);
    });
    system = {};
    if (found) return estimates(backend, found->moments, found->columns);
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

/// Finds the chosen edges' resistances in the graph of those alone, and writes them to `out`.
void solve_part(Backend& backend, const Edges& edges, const Buffer<Id>& chosen, double error,
                const Pools& pools, Random random, EdgeResistances& out) {
  if (chosen.empty()) return;
  const Edges part = without_isolated_nodes(backend, subgraph(backend, edges, chosen));
  const EdgeResistances found = core_resistances(backend, part, error, pools, random);
  const EdgeResistances all = out;
  for_each(backend, chosen.size(), [=] GOKU_DEVICE(Index i) {
    all.values[chosen[i]] = found.values[i];
    if (found.columns > 0 && !all.squared_errors.empty()) {
      all.squared_errors[chosen[i]] = found.squared_errors[i];
    }
  });
  out.columns = larger(out.columns, found.columns);
}

Buffer<double> bridge_resistances(Backend& backend, const Edges& edges) {
  return tabulate<double>(backend, edges.count(),
                          [=] GOKU_DEVICE(Index e) { return 1 / edges.w[e]; });
}

/// A pool for each block of the chosen edges.
Pools pools_of(Backend& backend, const Buffer<Id>& block, const Buffer<Id>& chosen) {
  const auto firsts = select(backend, chosen.size(),
                             [=] GOKU_DEVICE(Index i) { return block[chosen[i]] == chosen[i]; });
  const auto number = places_in(backend, gather(backend, chosen, firsts), block.size());
  const Groups groups =
      group_by(backend, gather(backend, number, gather(backend, block, chosen)), firsts.size());
  return {make_rows(backend, groups.offsets), groups.members};
}

/// Finds resistances by elimination, and returns the edges of the blocks that elimination could not
/// settle.
Buffer<Id> eliminate_blocks(Backend& backend, const Edges& edges, const Buffer<Id>& block,
                            const Buffer<Id>& chosen, const Buffer<double>& values) {
  const auto found = resistances_by_elimination(
      backend, without_isolated_nodes(backend, subgraph(backend, edges, chosen)));
  backend.solves.note_path(SolverPath::elimination, 1);
  const auto is_open = filled<Id>(backend, edges.count(), 0);
  for_each(backend, chosen.size(), [=] GOKU_DEVICE(Index i) {
    values[chosen[i]] = found[i];
    if (std::isnan(found[i])) atomic_store(is_open[block[chosen[i]]], Id{1});
  });
  return select(backend, edges.count(),
                [=] GOKU_DEVICE(Index e) { return is_open[block[e]] != 0; });
}

/// Every resistance, exactly, or nothing if no factor is within the budget.
Buffer<double> by_factor(Backend& backend, const Edges& edges, double error, Workload workload,
                         Random random) {
  if (kCanFactor) expect_same_work(backend, edges, random);
  workload.sketch_error = error;
  [[maybe_unused]] const auto factor =
      factor_if_cheap(backend, edges, factor_budget(workload, edges.nodes));
#ifdef GOKU_BACKEND_CPU
  if (factor) {
    const auto values = invert_selected(backend, *factor).of_edges;
    // A bridge has exactly 1/w, so the rounding error in its value is removed.
    for_each(backend, values.size(), [=](Index e) {
      if (values[e] * edges.w[e] > 1 - 1e-13) values[e] = 1 / edges.w[e];
    });
    return values;
  }
#endif
  return {};
}

}  // namespace

#ifdef GOKU_BACKEND_CPU
bool may_factor_for(Backend& backend, const Edges& edges, double error) {
  return backend.direct &&
         has_narrow_levels(backend, edges, factor_budget({.sketch_error = error}, edges.nodes));
}
#endif

// No current between an edge's ends leaves its block, so whole blocks can be left out of a solve.
Buffer<double> sampling_resistances(Backend& backend, const Edges& edges, double error,
                                    Random random, const Workload& workload) {
  backend.progress.enter("resistances");
  if (const auto exact = by_factor(backend, edges, error, workload, random); !exact.empty())
    return exact;
  const auto is_bridge = find_bridges(backend, edges);
  if (backend.memory.is_lean()) {
    const auto values =
        core_resistances(backend, without_isolated_nodes(backend, edges), error, {}, random).values;
    for_each(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
      if (is_bridge[e] != 0) values[e] = 1 / edges.w[e];
    });
    return values;
  }
  const auto on_cycles =
      select(backend, edges.count(), [=] GOKU_DEVICE(Index e) { return is_bridge[e] == 0; });
  EdgeResistances out{bridge_resistances(backend, edges)};
  solve_part(backend, edges, on_cycles, error,
             {.weight = double(on_cycles.size()) / double(edges.count())}, random, out);
  return out.values;
}

// The largest block is sketched separately, so that a small block that needs many columns does not
// force them on the largest block too.
EdgeResistances edge_resistances(Backend& backend, const Edges& edges, double error,
                                 Random random) {
  backend.progress.enter("resistances");
  if (const auto exact = by_factor(backend, edges, error, kRoughSolves, random); !exact.empty())
    return {exact};
  const Index m = edges.count();
  EdgeResistances out{bridge_resistances(backend, edges), filled(backend, m, 0.0)};
  const auto block = find_blocks(backend, edges);
  const auto offsets = group_by(backend, block, m).offsets;
  const auto size = [=]
      GOKU_DEVICE(Index first) { return double(offsets[first + 1] - offsets[first]); };
  const double most = largest(backend, m, size);
  if (most <= 1) return out;
  const Index main = find_first(backend, m, [=] GOKU_DEVICE(Index e) { return size(e) == most; });
  const auto in_main = select(backend, m, [=] GOKU_DEVICE(Index e) { return block[e] == main; });
  solve_part(backend, edges, in_main, error, {.weight = square(1 + 3 / std::sqrt(most))}, random,
             out);

  auto rest = select(backend, m,
                     [=] GOKU_DEVICE(Index e) { return block[e] != main && size(block[e]) > 1; });
  if (!rest.empty()) rest = eliminate_blocks(backend, edges, block, rest, out.values);
  if (!rest.empty())
    solve_part(backend, edges, rest, error, pools_of(backend, block, rest), random, out);
  return out;
}

// An edge's error is a mean of squares, whose tail is nearer to Rayleigh's than to a Gaussian's.
// The worst error is estimated by drawing every edge's error once from that law.
ErrorEstimate estimate_errors(Backend& backend, const EdgeResistances& found) {
  if (found.columns == 0) return {};
  const auto squares = found.squared_errors;
  const Random random{0, Purpose::worst_error};
  const double total =
      sum(backend, squares.size(), [=] GOKU_DEVICE(Index e) { return squares[e]; });
  const double worst = largest(backend, squares.size(), [=] GOKU_DEVICE(Index e) {
    return squares[e] * 2 * random.exponential(Key(e));
  });
  return {std::sqrt(total / double(squares.size())), std::sqrt(worst)};
}

}  // namespace goku::GOKU_BACKEND
