#include "sparsify/sample.hpp"

#include <cstdint>
#include <optional>

#include "core/poisson.hpp"
#include "graph/forest.hpp"
#include "graph/union_find.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// Sampling keeps a spanning forest that prefers small keys, and then the other edges by their
/// keys. So the edges that it drops are the last `drop` of those outside that forest. They are
/// nearly all among the few keys above `cut`, and only those need sorting: the edges below the cut
/// are kept anyway, and matter only by which nodes they join.
/// Returns the kept edges, or nothing if too few lie above the cut.
std::optional<Buffer<Id>> keep_by_keys(Backend& backend, const Edges& edges,
                                       const Buffer<Key>& keys, Key cut, Index drop) {
  const auto kept = tabulate<std::uint8_t>(backend, edges.count(),
                                           [=] GOKU_DEVICE(Index e) { return keys[e] >= cut; });
  auto tail = backend.select(kept);
  const Index size = tail.size();
  if (size < drop) return std::nullopt;
  const UnionFind sets{sequence(backend, edges.nodes)};
  for_each(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    if (kept[e] == 0) sets.join(edges.u[e], edges.v[e]);
    kept[e] = 1;
  });
  auto tail_keys = gather(backend, keys, tail);
  backend.sort(tail_keys, tail, 63);

  const auto u = allocate<Id>(backend, size);
  const auto v = allocate<Id>(backend, size);
  const auto crossing = select(backend, size, [=] GOKU_DEVICE(Index i) {
    return (u[i] = sets.root(edges.u[tail[i]])) != (v[i] = sets.root(edges.v[tail[i]]));
  });
  const auto in_forest = minimum_forest(backend, {edges.nodes, u, v, {}}, crossing);
  const auto is_spare = filled<std::uint8_t>(backend, size, 1);
  for_each(backend, crossing.size(),
           [=] GOKU_DEVICE(Index k) { is_spare[crossing[k]] = in_forest[k] == 0 ? 1 : 0; });
  const auto spare = backend.select(is_spare);
  if (spare.size() < drop) return std::nullopt;
  for_each(backend, drop,
           [=] GOKU_DEVICE(Index k) { kept[tail[spare[spare.size() - 1 - k]]] = 0; });
  return backend.select(kept);
}

}  // namespace

Buffer<double> importances(Backend& backend, const Edges& edges, const Buffer<double>& resistance,
                           const Buffer<double>& similarity) {
  return tabulate<double>(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    return importance(similarity[e], edges.w[e], resistance[e]);
  });
}

Buffer<double> inclusion_probabilities(Backend& backend, const Buffer<double>& scores,
                                       Index count) {
  const Index m = scores.size();
  if (count >= m) return filled(backend, m, 1.0);
  const auto scale = filled(backend, 1, InclusionScale{});
  for (int step = 1; step % Backend::kStepsPerCheck != 0 || !fetch(backend, scale).settled;
       ++step) {
    sum_columns<1>(
        backend, m, [=] GOKU_DEVICE(Index e, int) { return scale[0].terms(scores[e]); },
        [=] GOKU_DEVICE(int, Sums total) { scale[0].improve(count, total); });
  }
  return tabulate<double>(backend, m,
                          [=] GOKU_DEVICE(Index e) { return scale[0].probability(scores[e]); });
}

Derived sample_edges(Backend& backend, const Edges& edges, const Buffer<double>& scores,
                     Index count, Random random) {
  const auto pi = inclusion_probabilities(backend, scores, count);
  const auto keys = tabulate<Key>(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    return pareto_key(random.bits(edge_item(edges.u[e], edges.v[e])).low, scores[e], pi[e]);
  });
  const Index drop = edges.count() - count;
  auto found = keep_by_keys(backend, edges, keys, ordered_bits(kLikelyKeptKey), drop);
  if (!found) found = keep_by_keys(backend, edges, keys, 0, drop);
  const auto kept = found.value();
  Edges out = subgraph(backend, edges, kept);
  out.w = tabulate<double>(backend, kept.size(),
                           [=] GOKU_DEVICE(Index i) { return edges.w[kept[i]] / pi[kept[i]]; });
  return {out, kept};
}

// Let the draws be a Poisson process. An edge is first drawn at T = Exp(1)/p, the process stops at
// the count-th such time τ, and in between the edge is drawn Poisson(p·(τ − T)) more times.
Derived draw_until_distinct(Backend& backend, const Edges& edges, const Buffer<double>& scores,
                            Index count, Random random) {
  const double total = sum(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    return scores[e] == kCertainScore ? 0 : scores[e];
  });
  const auto clocks = tabulate<Key>(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    return ordered_bits(random.exponential(edge_item(edges.u[e], edges.v[e])) / scores[e]);
  });
  const auto kept = smallest(backend, clocks, count);
  const double stop = largest(
      backend, count, [=] GOKU_DEVICE(Index i) { return from_ordered_bits(clocks[kept[i]]); });
  const auto weights = allocate<double>(backend, count);
  const double draws = sum(backend, count, [=] GOKU_DEVICE(Index i) {
    const Id e = kept[i];
    if (scores[e] == kCertainScore) return 0.0;
    const double mean = scores[e] * (stop - from_ordered_bits(clocks[e]));
    return weights[i] = 1 + poisson(mean, random, edge_item(edges.u[e], edges.v[e]));
  });
  for_each(backend, count, [=] GOKU_DEVICE(Index i) {
    const Id e = kept[i];
    weights[i] = scores[e] == kCertainScore
                     ? edges.w[e]
                     : edges.w[e] * (weights[i] / draws) * (total / scores[e]);
  });
  Edges out = subgraph(backend, edges, kept);
  out.w = weights;
  return {out, kept};
}

}  // namespace goku::GOKU_BACKEND
