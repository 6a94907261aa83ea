#include "rewire/hierarchy/together.hpp"

#include "rewire/hierarchy/hierarchy.hpp"

namespace goku::GOKU_BACKEND {

BatchRewiring rewire_together(Backend& backend, const Batch& batch, const HierarchyOptions& options,
                              const Buffer<Outcome>& outcomes) {
  const auto starts = batch.starts;
  const Index count = batch.count();
  const Index n = batch.input.edges.nodes;
  const auto graph_of = graph_of_nodes(backend, batch);
  const auto names =
      tabulate<Id>(backend, n, [=] GOKU_DEVICE(Index u) { return u - starts[graph_of[u]].node; });
  const Edit all = grow_hierarchy(backend, batch.input.edges, names, options);
  const auto parents = all.nodes.parents;
  const auto owner = allocate<Id>(backend, all.edges.nodes);
  for_each(backend, n, [=] GOKU_DEVICE(Index u) {
    for (Id at = Id(u); at != kNone; at = parents[at]) atomic_store(owner[at], graph_of[u]);
  });

  // Renumbers the nodes so that each graph's new nodes directly follow its original nodes. This
  // keeps the order of the nodes and edges within each graph.
  const Groups nodes = group_by(backend, owner, count);
  const Groups edges = group_by(backend, gather(backend, owner, all.edges.u), count);
  const auto number = places_in(backend, nodes.members, owner.size());
  const auto arranged = [&](const auto& values) { return gather(backend, values, edges.members); };
  BatchRewiring out;
  out.edges =
      renumber(backend, {0, arranged(all.edges.u), arranged(all.edges.v), arranged(all.edges.w)},
               number, owner.size());
  const auto source = find_sources(backend, batch.input.edges, all.edges);
  const auto origins = out.origins =
      arranged(find_origins(backend, batch.input, {all.edges, source}));
  const auto steps = arranged(all.steps);
  out.steps = tabulate<Id>(backend, steps.size(),
                           [=] GOKU_DEVICE(Index e) { return origins[e] == kNone ? steps[e] : 0; });
  out.edge_offsets = edges.offsets;
  out.node_offsets = nodes.offsets;
  out.nodes = {gather(backend, all.nodes.levels, nodes.members),
               tabulate<Id>(backend, owner.size(), [=] GOKU_DEVICE(Index u) {
                 const Id parent = parents[nodes.members[u]];
                 return parent == kNone ? kNone : number[parent];
               })};
  for_each(backend, count, [=] GOKU_DEVICE(Index i) {
    const bool unchanged = starts[i].edge == starts[i + 1].edge;
    outcomes[i] = {.unchanged = unchanged, .degree_gain = unchanged ? 0 : 1};
  });
  return out;
}

}  // namespace goku::GOKU_BACKEND
