#include "analysis/resistance/cuda/small_inverses.hpp"

#include "analysis/batch/dense_batch.hpp"
#include "graph/components.hpp"

namespace goku::cuda {

Buffer<double> invert_small_components(Backend& backend, const Edges& edges) {
  const Index n = edges.nodes;
  const Components components = find_components(backend, edges);
  if (components.count() == 1 || largest_size(backend, components) > kGpuTuning.dense_batch_nodes ||
      weight_range(backend, edges).spread() > kMaxPreciseSpread) {
    return {};
  }
  // With its nodes in the order of the components, the graph is a batch of them.
  const auto place = places_in(backend, components.members, n);
  Batch batch;
  const Edges grouped = batch.input.edges = contract(backend, edges, place, n);
  const auto first_edge = run_offsets(backend, grouped.u, n);
  batch.starts = tabulate<Start>(backend, components.count() + 1, [=] GOKU_DEVICE(Index c) {
    const Index first = components.rows.offsets[c];
    return Start{Id(first), Id(first_edge[first])};
  });
  const DenseBatch dense(backend, batch);
  const auto bytes = tabulate<Id>(backend, batch.count(), [=] GOKU_DEVICE(Index i) {
    return dense.workspace_bytes(
        i, [](Id nodes, Id count) { return small_graph::Inverse(nullptr, nodes, count).bytes; });
  });
  if (!graphs_left(backend, bytes).empty()) return {};
  const auto found = allocate<double>(backend, edges.count());
  for_each_team(backend, bytes, [=] GOKU_DEVICE(const Team& team, Index i, unsigned char* memory) {
    const small_graph::Inverse s(memory, dense.nodes_of(i), dense.edges_of(i));
    dense.load(team, i, s);
    small_graph::invert(team, s, s.input, s.m);
    team.each(s.m, [&](int e) {
      found[dense.starts[i].edge + e] = small_graph::resistance(s, s.input[e]);
    });
  });
  backend.solves.note_path(SolverPath::dense, n);
  return tabulate<double>(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    // A component's members increase, so the ends of an edge keep their order.
    return found[grouped.place_of(place[edges.u[e]], place[edges.v[e]])];
  });
}

}  // namespace goku::cuda
