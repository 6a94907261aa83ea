#include "graph/components.hpp"

#include "graph/union_find.hpp"

namespace goku::GOKU_BACKEND {

Buffer<Id> component_roots(Backend& backend, const Edges& edges) {
  const UnionFind sets{sequence(backend, edges.nodes)};
  for_each(backend, edges.count(), [=] GOKU_DEVICE(Index e) { sets.join(edges.u[e], edges.v[e]); });
  return tabulate<Id>(backend, edges.nodes, [=] GOKU_DEVICE(Index u) { return sets.root(Id(u)); });
}

Index count_components(Backend& backend, const Edges& edges) {
  const auto root = component_roots(backend, edges);
  return Index(sum(backend, edges.nodes, [=] GOKU_DEVICE(Index u) { return root[u] == u; }));
}

Components one_component(Backend& backend, Index nodes) {
  const auto offsets = tabulate<Index>(backend, 2, [=] GOKU_DEVICE(Index i) { return i * nodes; });
  return {filled<Id>(backend, nodes, 0), sequence(backend, nodes), make_rows(backend, offsets)};
}

Components find_components(Backend& backend, const Edges& edges) {
  const Index n = edges.nodes;
  const auto root = component_roots(backend, edges);
  const auto roots = select(backend, n, [=] GOKU_DEVICE(Index u) { return root[u] == u; });
  const Index count = roots.size();
  if (count == 1) return one_component(backend, n);
  auto label = gather(backend, places_in(backend, roots, n), root);
  const auto offsets = group_by(backend, label, count).offsets;
  auto sizes = tabulate<Key>(backend, count,
                             [=] GOKU_DEVICE(Index c) { return offsets[c + 1] - offsets[c]; });
  const auto by_size = sort_positions(backend, sizes, bits_below(n + 1));
  label = gather(backend, places_in(backend, by_size, count), label);
  const Groups groups = group_by(backend, label, count);
  return {label, groups.members, make_rows(backend, groups.offsets)};
}

Index largest_size(Backend& backend, const Components& components) {
  if (components.count() <= 1) return components.of.size();
  return components.of.size() - fetch(backend, components.rows.offsets, components.count() - 1);
}

bool joins_components(Backend& backend, const Edges& edges, const Components& components) {
  const auto of = components.of;
  return find_first(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
           return of[edges.u[e]] != of[edges.v[e]];
         }) < edges.count();
}

Buffer<double> component_weights(Backend& backend, const Components& components,
                                 const Edges& edges) {
  // Edges are sorted by u, so each node's edges to larger nodes already form a row.
  const auto upward = allocate<double>(backend, edges.nodes);
  sum_rows<double, 1>(
      backend, make_rows(backend, run_offsets(backend, edges.u, edges.nodes)),
      [=] GOKU_DEVICE(Index, Index e, int) { return edges.w[e]; },
      [=] GOKU_DEVICE(Index u, int, double total) { upward[u] = total; });
  return sum_by_component<1>(backend, components, [=] GOKU_DEVICE(Id u, int) { return upward[u]; })
      .cells;
}

void scale_components(Backend& backend, const Components& components, const Edges& edges,
                      const Buffer<double>& target) {
  const auto current = component_weights(backend, components, edges);
  for_each(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    const Id component = components.of[edges.u[e]];
    edges.w[e] *= target[component] / current[component];
  });
}

}  // namespace goku::GOKU_BACKEND
