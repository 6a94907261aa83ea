#include "graph/batch.hpp"

namespace goku::GOKU_BACKEND {

Batch read_batch(Backend& backend, const LocalView& view, Index count, IndexPointer offsets) {
  const Index bad = find_first(backend, count + 1, [=] GOKU_DEVICE(Index i) {
    return !is_valid_offset(offsets, i, count, view.nodes);
  });
  if (bad <= count) {
    refuse_offset(bad,
                  evaluate<Index>(backend, bad, [=] GOKU_DEVICE(Index i) { return offsets[i]; }),
                  view.nodes);
  }
  const InputGraph input = read_at_once(backend, view);
  const Edges edges = input.edges;
  const auto starts = tabulate<Start>(backend, count + 1, [=] GOKU_DEVICE(Index i) {
    return Start{Id(offsets[i]), Id(edges.place_of(Id(offsets[i]), 0))};
  });
  const auto crossing = filled<Id>(backend, 1, Id(view.edges));
  const auto origin = input.origin;
  for_each(backend, count, [=] GOKU_DEVICE(Index i) {
    for (Id e = starts[i].edge; e < starts[i + 1].edge; ++e) {
      if (edges.v[e] >= starts[i + 1].node) atomic_min(crossing[0], origin[e]);
    }
  });
  if (const Index position = fetch(backend, crossing); position < view.edges) {
    refuse_crossing(position, evaluate<ListedEdge>(backend, position, [=] GOKU_DEVICE(Index i) {
                      return listed_edge(view, i);
                    }));
  }
  return {input, read_features(backend, view.features, view.nodes), starts};
}

Buffer<Id> graph_of_nodes(Backend& backend, const Batch& batch) {
  const auto starts = batch.starts;
  return tabulate<Id>(backend, batch.input.edges.nodes, [=] GOKU_DEVICE(Index u) {
    return partition_point(0, starts.size() - 1, [&](Index i) { return starts[i + 1].node <= u; });
  });
}

Member extract(Backend& backend, const Batch& batch, Start begin, Start end) {
  const Index n = end.node - begin.node;
  const Index m = end.edge - begin.edge;
  backend.memory.plan(n, m);
  const Edges all = batch.input.edges;
  const Edges edges = allocate_edges(backend, n, m);
  for_each(backend, m, [=] GOKU_DEVICE(Index e) {
    edges.u[e] = all.u[begin.edge + e] - begin.node;
    edges.v[e] = all.v[begin.edge + e] - begin.node;
    edges.w[e] = all.w[begin.edge + e];
  });
  const auto& marks = batch.input.is_protected;
  return {{edges,
           batch.input.origin.slice(begin.edge, m),
           {},
           marks.empty() ? marks : marks.slice(begin.edge, m)},
          feature_rows(batch.features, begin.node, n)};
}

}  // namespace goku::GOKU_BACKEND
