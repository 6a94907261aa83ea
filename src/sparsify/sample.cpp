#include "sparsify/sample.hpp"

#include <cstdint>

#include "core/poisson.hpp"
#include "graph/forest.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// Keeps the forest, and then the edges earliest in `order`.
Buffer<Id> keep_in_order(Backend& backend, const Edges& edges, const Buffer<Id>& order,
                         Index count) {
  const Index m = edges.count();
  const auto in_forest = minimum_forest(backend, edges, order);
  const auto others_before =
      partial_sums(backend, m, [=] GOKU_DEVICE(Index i) { return in_forest[i] == 0; });
  const auto kept = allocate<std::uint8_t>(backend, m);
  for_each(backend, m, [=] GOKU_DEVICE(Index i) {
    const Index room = count - (m - others_before[m]);
    kept[order[i]] = in_forest[i] != 0 || others_before[i] < room ? 1 : 0;
  });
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
  auto keys = tabulate<Key>(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    return pareto_key(random.bits(edge_item(edges.u[e], edges.v[e])).low, scores[e], pi[e]);
  });
  const auto kept = keep_in_order(backend, edges, sort_positions(backend, keys, 63), count);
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
