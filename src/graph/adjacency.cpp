#include "graph/adjacency.hpp"

#include "core/input_checks.hpp"

namespace goku::GOKU_BACKEND {

Adjacency make_adjacency(Backend& backend, const Edges& edges) {
  // A row is its edges to smaller nodes, then those to larger ones, which are already in order.
  const Groups down = group_by(backend, edges.v, edges.nodes);
  const auto up = run_offsets(backend, edges.u, edges.nodes);
  const auto neighbour = allocate<Id>(backend, 2 * edges.count());
  const auto edge = allocate<Id>(backend, 2 * edges.count());
  for_each(backend, edges.count(), [=] GOKU_DEVICE(Index i) {
    const Id e = down.members[i];
    const Index downward = i + up[edges.v[e]];
    neighbour[downward] = edges.u[e];
    edge[downward] = e;
    const Index upward = i + down.offsets[edges.u[i] + 1];
    neighbour[upward] = edges.v[i];
    edge[upward] = Id(i);
  });
  const auto offsets = tabulate<Index>(
      backend, edges.nodes + 1, [=] GOKU_DEVICE(Index u) { return down.offsets[u] + up[u]; });
  return {make_rows(backend, offsets), neighbour, edge};
}

Buffer<double> weighted_degrees(Backend& backend, const Adjacency& adjacency,
                                const Buffer<double>& weights) {
  const auto degree = allocate<double>(backend, adjacency.rows.count);
  const auto edge = adjacency.edge;
  sum_rows<double, 1>(
      backend, adjacency.rows,
      [=] GOKU_DEVICE(Index, Index arc, int) { return weights[edge[arc]]; },
      [=] GOKU_DEVICE(Index u, int, double total) { degree[u] = total; });
  return degree;
}

ExplicitLaplacian explicit_laplacian(Backend& backend, const Edges& edges) {
  check_range<Index>("the Laplacian's entries", 2 * edges.count() + edges.nodes, 0, kMaxCount);
  const Adjacency adjacency = make_adjacency(backend, edges);
  const auto degree = weighted_degrees(backend, adjacency, edges.w);
  const Rows rows = adjacency.rows;
  const Index entries = rows.entries + edges.nodes;
  const ExplicitLaplacian out{
      tabulate<Id>(backend, edges.nodes + 1,
                   [=] GOKU_DEVICE(Index u) { return rows.offsets[u] + u; }),
      allocate<Id>(backend, entries), allocate<double>(backend, entries)};
  for_each(backend, rows.entries, [=] GOKU_DEVICE(Index arc) {
    const Id e = adjacency.edge[arc];
    const Id column = adjacency.neighbour[arc];
    const Id row = edges.u[e] == column ? edges.v[e] : edges.u[e];
    const Index to = arc + row + (column > row ? 1 : 0);
    out.columns[to] = column;
    out.values[to] = -edges.w[e];
  });
  for_each(backend, edges.nodes, [=] GOKU_DEVICE(Index u) {
    const Index to = u + partition_point(rows.begin(u), rows.end(u),
                                         [&](Index arc) { return adjacency.neighbour[arc] < u; });
    out.columns[to] = Id(u);
    out.values[to] = degree[u];
  });
  return out;
}

}  // namespace goku::GOKU_BACKEND
