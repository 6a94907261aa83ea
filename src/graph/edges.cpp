#include "graph/edges.hpp"

#include <utility>

namespace goku::GOKU_BACKEND {

Edges allocate_edges(Backend& backend, Index nodes, Index count) {
  return {nodes, allocate<Id>(backend, count), allocate<Id>(backend, count),
          allocate<double>(backend, count)};
}

Buffer<Id> run_starts(Backend& backend, const Buffer<Key>& sorted) {
  return select(backend, sorted.size(),
                [=] GOKU_DEVICE(Index i) { return i == 0 || sorted[i] != sorted[i - 1]; });
}

Edges add_parallel(Backend& backend, Index nodes, Buffer<Key> pairs, Buffer<Id> items,
                   const Buffer<double>& weights) {
  const PairCode code(nodes);
  backend.sort(pairs, items, code.bits());
  const auto starts = select(backend, pairs.size(), [=] GOKU_DEVICE(Index i) {
    return pairs[i] != (i > 0 ? pairs[i - 1] : kNoPair);
  });
  const Edges out = allocate_edges(backend, nodes, starts.size());
  sum_runs(
      backend, out.count(),
      [=] GOKU_DEVICE(Index e) -> Index { return e < out.count() ? starts[e] : pairs.size(); },
      [=] GOKU_DEVICE(Index i) { return weights[items[i]]; },
      [=] GOKU_DEVICE(Index e, double total) {
        out.u[e] = code.low(pairs[starts[e]]);
        out.v[e] = code.high(pairs[starts[e]]);
        out.w[e] = total;
      });
  return out;
}

Edges contract(Backend& backend, const Edges& edges, const Buffer<Id>& label, Index nodes) {
  const PairCode code(nodes);
  const auto crosses = [=] GOKU_DEVICE(Index e) { return label[edges.u[e]] != label[edges.v[e]]; };
  auto crossing =
      kOnGpu ? sequence(backend, edges.count()) : select(backend, edges.count(), crosses);
  auto pairs = tabulate<Key>(backend, crossing.size(), [=] GOKU_DEVICE(Index i) {
    const Id a = label[edges.u[crossing[i]]];
    const Id b = label[edges.v[crossing[i]]];
    return a != b ? code.pack(a, b) : kNoPair;
  });
  return add_parallel(backend, nodes, std::exchange(pairs, {}), std::exchange(crossing, {}),
                      edges.w);
}

Edges renumber(Backend& backend, const Edges& edges, const Buffer<Id>& label, Index nodes) {
  return {nodes, gather(backend, label, edges.u), gather(backend, label, edges.v), edges.w};
}

Edges subgraph(Backend& backend, const Edges& edges, const Buffer<Id>& chosen) {
  if (chosen.size() == edges.count()) return edges;
  const Edges out = allocate_edges(backend, edges.nodes, chosen.size());
  for_each(backend, out.count(), [=] GOKU_DEVICE(Index i) {
    const Id e = chosen[i];
    out.u[i] = edges.u[e];
    out.v[i] = edges.v[e];
    out.w[i] = edges.w[e];
  });
  return out;
}

Derived add_edges(Backend& backend, const Edges& base, const Edges& extra) {
  const auto place = tabulate<Id>(backend, extra.count(), [=] GOKU_DEVICE(Index i) {
    return base.place_of(extra.u[i], extra.v[i]);
  });
  const auto fresh = select(backend, extra.count(), [=] GOKU_DEVICE(Index i) {
    return !base.is(place[i], extra.u[i], extra.v[i]);
  });
  // Base edge e moves up by the number of fresh edges placed at or before it.
  const auto before = run_offsets(backend, gather(backend, place, fresh), base.count() + 1);
  const Edges out = allocate_edges(backend, base.nodes, base.count() + fresh.size());
  const auto source = allocate<Id>(backend, out.count());
  for_each(backend, base.count(), [=] GOKU_DEVICE(Index e) {
    const Index to = e + before[e + 1];
    out.u[to] = base.u[e];
    out.v[to] = base.v[e];
    out.w[to] = base.w[e];
    source[to] = Id(e);
  });
  for_each(backend, fresh.size(), [=] GOKU_DEVICE(Index k) {
    const Id i = fresh[k];
    const Index to = place[i] + k;
    out.u[to] = extra.u[i];
    out.v[to] = extra.v[i];
    out.w[to] = extra.w[i];
    source[to] = kNone;
  });
  for_each(backend, extra.count() > fresh.size() ? extra.count() : 0, [=] GOKU_DEVICE(Index i) {
    const Id e = place[i];
    if (base.is(e, extra.u[i], extra.v[i])) out.w[e + before[e + 1]] += extra.w[i];
  });
  return {out, source};
}

double total_weight(Backend& backend, const Edges& edges) {
  return sum(backend, edges.count(), [=] GOKU_DEVICE(Index e) { return edges.w[e]; });
}

WeightRange weight_range(Backend& backend, const Edges& edges) {
  if (edges.count() == 0) return {};
  const auto extremes =
      tabulate<Key>(backend, 2, [=] GOKU_DEVICE(Index) { return ordered_bits(edges.w[0]); });
  for_each(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    atomic_min(extremes[0], ordered_bits(edges.w[e]));
    atomic_max(extremes[1], ordered_bits(edges.w[e]));
  });
  const auto bits = download(backend, extremes);
  return {std::bit_cast<double>(bits[0]), std::bit_cast<double>(bits[1])};
}

}  // namespace goku::GOKU_BACKEND
