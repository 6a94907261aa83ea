#include "analysis/encodings/walk_matrix.hpp"

#include <cmath>

#include "core/walk_checks.hpp"
#include "graph/adjacency.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// Throws InputError for the first arc of the graph that is missing from the view, or that the view
/// lists in a way that WalkArc::is_refused() rejects.
void require_both_directions(Backend& backend, const LocalView& view, const Edges& edges,
                             const Adjacency& adjacency) {
  const Rows rows = adjacency.rows;
  const auto entries = filled<Id>(backend, rows.entries, 0);
  const auto last = filled<Id>(backend, rows.entries, 0);
  for_each(backend, view.edges, [=] GOKU_DEVICE(Index i) {
    const ListedEdge edge = listed_edge(view, i);
    if (!edge.takes_part()) return;
    const Index arc = partition_point(rows.begin(edge.u), rows.end(edge.u),
                                      [&](Index k) { return adjacency.neighbour[k] < edge.v; });
    atomic_add(entries[arc], 1);
    if (view.weights) atomic_max(last[arc], Id(i));
  });
  const auto listed = [=] GOKU_DEVICE(Index arc) -> WalkArc {
    const Id e = adjacency.edge[arc];
    const Id target = adjacency.neighbour[arc];
    return {edges.u[e] == target ? edges.v[e] : edges.u[e], target, entries[arc],
            view.weights ? view.weights[last[arc]] : 1.0, edges.w[e]};
  };
  const RepeatRule by(view);
  const Index bad = find_first(backend, rows.entries,
                               [=] GOKU_DEVICE(Index arc) { return listed(arc).is_refused(by); });
  if (bad < rows.entries) evaluate<WalkArc>(backend, bad, listed).refuse();
}

/// The weight of each node's self-loop, or 0. Repeated loops follow the rule for repeated edges.
Buffer<double> read_loops(Backend& backend, const LocalView& view, bool both_directions) {
  const Index n = view.nodes;
  const auto weights = filled(backend, n, 0.0);
  const auto loops = select(backend, view.edges, [=] GOKU_DEVICE(Index i) {
    const ListedEdge edge = listed_edge(view, i);
    return edge.u == edge.v && loop_as_edge(edge.w).takes_part();
  });
  if (loops.empty()) return weights;
  const auto loop = [=] GOKU_DEVICE(Index k) -> ListedEdge { return listed_edge(view, loops[k]); };
  const Index invalid = find_first(backend, loops.size(), [=] GOKU_DEVICE(Index k) {
    return !loop_as_edge(loop(k).w).is_valid(2);
  });
  if (invalid < loops.size()) {
    const auto edge = evaluate<ListedEdge>(backend, invalid, loop);
    refuse_loop(edge.u, edge.w);
  }
  const Groups by_node = group_by(
      backend, tabulate<Id>(backend, loops.size(), [=] GOKU_DEVICE(Index k) { return loop(k).u; }),
      n);
  const auto merged = [=] GOKU_DEVICE(Index u) -> EdgeEntries {
    EdgeEntries out;
    for (Index k = by_node.offsets[u]; k < by_node.offsets[u + 1]; ++k)
      out.add(loop(by_node.members[k]).w, true);
    return out;
  };
  RepeatRule by(view);
  // With `both_directions`, repeated loops need a rule for repeats, just as they do if the input
  // has weights.
  by.has_weights = by.has_weights || both_directions;
  const Index bad = find_first(backend, n, [=] GOKU_DEVICE(Index u) {
    const EdgeEntries own = merged(u);
    if (own.count() > 0) weights[u] = own.weight(by.rule);
    return own.count() > 0 && own.are_refused(by);
  });
  if (bad == n) return weights;
  refuse_loops(bad, evaluate<EdgeEntries>(backend, bad, merged), by);
}

}  // namespace

WalkMatrix read_walk_matrix(Backend& backend, const LocalView& view, const Edges& edges,
                            bool both_directions) {
  const Adjacency adjacency = make_adjacency(backend, edges);
  if (both_directions) require_both_directions(backend, view, edges, adjacency);
  const auto diagonal = read_loops(backend, view, both_directions);
  const auto degree = weighted_degrees(backend, adjacency, edges.w);
  const auto scale = tabulate<double>(backend, edges.nodes, [=] GOKU_DEVICE(Index u) {
    const double total = degree[u] += diagonal[u];
    if (diagonal[u] > 0) diagonal[u] /= total;
    return total > 0 ? 1 / std::sqrt(total) : 0;
  });
  const auto edge = adjacency.edge;
  return {adjacency.rows,
          adjacency.neighbour,
          tabulate<double>(backend, edge.size(),
                           [=] GOKU_DEVICE(Index arc) {
                             const Id e = edge[arc];
                             return edges.w[e] * scale[edges.u[e]] * scale[edges.v[e]];
                           }),
          diagonal,
          degree,
          edges};
}

}  // namespace goku::GOKU_BACKEND
