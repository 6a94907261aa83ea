#include "linalg/boundary.hpp"

#include <cfloat>
#include <cmath>

#include "core/input_checks.hpp"

namespace goku::GOKU_BACKEND {
namespace {

Buffer<Id> read_fixed(Backend& backend, IndexPointer fixed, Index count, Index nodes) {
  const Key unlisted = count;
  const auto first = filled<Key>(backend, nodes, unlisted);
  const auto is_node = [=]
      GOKU_DEVICE(Index i) -> bool { return fixed[i] >= 0 && fixed[i] < nodes; };
  for_each(backend, count, [=] GOKU_DEVICE(Index i) {
    if (is_node(i)) atomic_min(first[fixed[i]], Key(i));
  });
  const Index bad = find_first(backend, count, [=] GOKU_DEVICE(Index i) {
    return !is_node(i) || first[fixed[i]] != Key(i);
  });
  if (bad < count) {
    refuse_fixed(bad, evaluate<Index>(backend, bad, [=] GOKU_DEVICE(Index i) { return fixed[i]; }),
                 nodes);
  }
  return tabulate<Id>(backend, nodes, [=] GOKU_DEVICE(Index u) -> Id {
    return first[u] == unlisted ? Id(kNone) : Id(first[u]);
  });
}

/// The positions of the edges that have exactly `count` fixed ends.
Buffer<Id> with_fixed_ends(Backend& backend, const Edges& edges, const Buffer<Id>& place,
                           int count) {
  return select(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    return int(place[edges.u[e]] != kNone) + int(place[edges.v[e]] != kNone) == count;
  });
}

}  // namespace

GroundedGraph ground_graph(Backend& backend, const Edges& edges, const Boundary& boundary) {
  const Index n = edges.nodes;
  const Index m = edges.count();
  check_range<Index>("with a ground or fixed nodes, the nodes plus the edges", n + m, 0,
                     kMaxCount - 1);
  const RealPointer ground = boundary.ground;
  const Index grounds = ground ? n : 0;
  const Index bad = find_first(backend, grounds,
                               [=] GOKU_DEVICE(Index u) { return !is_valid_ground(ground[u]); });
  if (bad < grounds) {
    refuse_ground(bad,
                  evaluate<double>(backend, bad, [=] GOKU_DEVICE(Index u) { return ground[u]; }));
  }
  const auto place = read_fixed(backend, boundary.fixed, boundary.fixed_count, n);

  const auto own_ground = tabulate<double>(backend, grounds, [=] GOKU_DEVICE(Index u) {
    return ground[u] < kMinWeight ? 0.0 : ground[u];
  });

  // The graph's edges come first, and then an edge from each node to the ground.
  const auto weights = tabulate<double>(backend, m + grounds, [=] GOKU_DEVICE(Index i) {
    return i < m ? edges.w[i] : own_ground[i - m];
  });
  const PairCode code(n + 1);
  const auto pairs = tabulate<Key>(backend, m + grounds, [=] GOKU_DEVICE(Index i) -> Key {
    const Index u = i < m ? Index(edges.u[i]) : i - m;
    const Index a = place[u] == kNone ? u : n;
    const Index b = i < m && place[edges.v[i]] == kNone ? Index(edges.v[i]) : n;
    return a == b || weights[i] == 0 ? Key(kNoPair) : code.pack(a, b);
  });
  const Edges border = subgraph(backend, edges, with_fixed_ends(backend, edges, place, 1));
  const auto free_end = tabulate<Id>(backend, border.count(), [=] GOKU_DEVICE(Index e) {
    return place[border.u[e]] == kNone ? border.u[e] : border.v[e];
  });
  return {add_parallel(backend, n + 1, pairs, sequence(backend, m + grounds), weights),
          place,
          boundary.fixed_count,
          border,
          group_by(backend, free_end, n),
          own_ground};
}

GroundedGraph reweigh_grounded(Backend& backend, GroundedGraph graph, const Edges& edges) {
  const Index n = edges.nodes;
  graph.border.w = gather(backend, edges.w, with_fixed_ends(backend, edges, graph.place, 1));
  graph.edges.w = allocate<double>(backend, graph.edges.count());
  const Edges out = graph.edges;
  // The edges between free nodes are in the same order in both graphs.
  const auto from = with_fixed_ends(backend, edges, graph.place, 0);
  const auto to = select(backend, out.count(), [=] GOKU_DEVICE(Index e) { return out.v[e] != n; });
  for_each(backend, to.size(), [=] GOKU_DEVICE(Index i) { out.w[to[i]] = edges.w[from[i]]; });
  for_each(backend, out.count(), [=] GOKU_DEVICE(Index e) {
    if (out.v[e] != n) return;
    const Id u = out.u[e];
    double total = 0;
    for (Index i = graph.border_of.offsets[u]; i < graph.border_of.offsets[u + 1]; ++i)
      total += graph.border.w[graph.border_of.members[i]];
    out.w[e] = total + (graph.ground.empty() ? 0 : graph.ground[u]);
  });
  return graph;
}

Solved solve_grounded(Backend& backend, const GroundedGraph& graph, const System& system,
                      const MatrixView& b, const SolveOptions& options) {
  const Index n = b.rows;
  const Index columns = b.columns;
  const RealPointer values = options.values;
  const RealPointer start = options.start;
  const Index given = values ? graph.fixed_count * columns : 0;
  const Index bad = find_first(
      backend, given, [=] GOKU_DEVICE(Index i) { return !(std::abs(values[i]) <= DBL_MAX); });
  if (bad < given) refuse_fixed_value(bad / columns, bad % columns);

  const auto place = graph.place;
  const Edges border = graph.border;
  const Groups border_of = graph.border_of;
  const auto load =
      tabulate<double>(backend, (n + 1) * columns, [=] GOKU_DEVICE(Index cell) -> double {
        const Index u = cell / columns;
        if (u == n || place[u] != kNone) return 0;
        double total = b.values[cell];
        for (Index i = border_of.offsets[u]; given > 0 && i < border_of.offsets[u + 1]; ++i) {
          const Id e = border_of.members[i];
          const Id fixed_end = border.u[e] == u ? border.v[e] : border.u[e];
          total += border.w[e] * values[place[fixed_end] * columns + cell % columns];
        }
        return total;
      });
  const auto guess =
      tabulate<double>(backend, start ? load.size() : 0, [=] GOKU_DEVICE(Index cell) {
        return cell < n * columns && place[cell / columns] == kNone ? start[cell] : 0.0;
      });
  Solved out = solve_checked(
      backend, system, {n + 1, columns, load.data()},
      {options.tolerance, options.max_iterations, start ? RealPointer(guess.data()) : start},
      balance_slack(b, options.tolerance), n);
  const auto x = out.x = out.x.slice(0, n * columns);
  for_each(backend, given > 0 ? x.size() : 0, [=] GOKU_DEVICE(Index cell) {
    const Id row = place[cell / columns];
    if (row != kNone) x[cell] = values[row * columns + cell % columns];
  });
  return out;
}

Buffer<Id> merge_fixed(Backend& backend, const GroundedGraph& graph, const Buffer<Id>& nodes) {
  const auto place = graph.place;
  return tabulate<Id>(backend, nodes.size(), [=] GOKU_DEVICE(Index i) {
    return place[nodes[i]] == kNone ? nodes[i] : Id(place.size());
  });
}

}  // namespace goku::GOKU_BACKEND
