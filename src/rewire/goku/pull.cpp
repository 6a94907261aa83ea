#include "rewire/goku/pull.hpp"

#include <cmath>

#include "analysis/neighbours/neighbours.hpp"
#include "rewire/goku/budget.hpp"
#include "rewire/goku/formulas.hpp"

namespace goku::GOKU_BACKEND {
namespace {

constexpr int kGradeBits = 23;

/// Each edge's affinity, as an integer grade: the cosine of its ends' features, minus the ends'
/// mean crowding. The crowding is subtracted since being near a node that is near to many means
/// little.
Buffer<Key> grade_edges(Backend& backend, const Edges& edges, const Affinities& affinities) {
  const Points points = affinities.points;
  const auto crowding = affinities.crowding;
  return tabulate<Key>(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    const Id u = edges.u[e];
    const Id v = edges.v[e];
    return to_grade(points.cosine(u, v) - (crowding[u] + crowding[v]) / 2);
  });
}

/// Each edge's rank by affinity, scaled to [0, 1]. Edges of equal grade share their mean rank.
Buffer<double> rank_edges(Backend& backend, const Edges& edges, const Affinities& affinities) {
  const Index m = edges.count();
  auto grades = grade_edges(backend, edges, affinities);
  const auto order = sort_positions(backend, grades, kGradeBits);
  const auto rank = allocate<double>(backend, m);
  for_each(backend, m, [=] GOKU_DEVICE(Index i) {
    const Index begin = partition_point(0, i, [&](Index k) { return grades[k] < grades[i]; });
    const Index end = partition_point(i, m, [&](Index k) { return grades[k] == grades[i]; });
    rank[order[i]] = double(begin + end) / double(2 * m);
  });
  return rank;
}

Edges neighbour_pairs(Backend& backend, const Original& original, const Neighbours& lists) {
  const PairCode code(original.edges.nodes);
  const auto listed =
      select(backend, lists.keys.size(), [=] GOKU_DEVICE(Index i) { return lists.keys[i] != 0; });
  auto pairs = tabulate<Key>(backend, listed.size(), [=] GOKU_DEVICE(Index i) {
    const Index u = listed[i] / lists.width;
    return code.pack(u, lists.code.node(u, lists.keys[listed[i]]));
  });
  sort_positions(backend, pairs, code.bits());
  return new_edges(backend, original, gather(backend, pairs, run_starts(backend, pairs)));
}

}  // namespace

std::optional<Affinities> find_affinities(Backend& backend, const Original& original,
                                          const Features& features, double pull, Key seed) {
  const Index n = original.edges.nodes;
  Affinities out;
  out.points = make_points(backend, features, n);
  const auto values = out.points.value;
  if (find_first(backend, values.size(), [=] GOKU_DEVICE(Index k) { return values[k] != 0; }) ==
      values.size())
    return {};
  const Neighbours lists = find_neighbours(backend, out.points, original.components,
                                           neighbours_wanted(n, original.edges.count()), seed);
  out.recall = lists.recall;
  out.crowding = tabulate<double>(backend, n, [=] GOKU_DEVICE(Index u) {
    double total = 0;
    int count = 0;
    for (; count < lists.width && lists.at(u, count) != 0; ++count) {
      total += from_grade(NeighbourCode::grade(lists.at(u, count)));
    }
    return total / larger(count, 1);
  });
  const Edges pairs = neighbour_pairs(backend, original, lists);
  const auto grades = grade_edges(backend, pairs, out);
  const Random ties{seed, Purpose::ties};
  const auto keys = tabulate<Key>(backend, pairs.count(), [=] GOKU_DEVICE(Index e) {
    return proposal_key(grades[e], ties, pairs.u[e], pairs.v[e]);
  });
  out.proposed =
      subgraph(backend, pairs, smallest(backend, keys, proposals_wanted(pull, pairs.count())));
  return out;
}

Derived add_proposed(Backend& backend, const Original& original, const Derived& latent,
                     const Affinities& affinities) {
  const Edges have = latent.edges;
  const Edges proposed = affinities.proposed;
  const auto fresh = select(backend, proposed.count(), [=] GOKU_DEVICE(Index e) {
    return !have.has(proposed.u[e], proposed.v[e]);
  });
  const Derived all = add_edges(backend, have, subgraph(backend, proposed, fresh));
  scale_components(backend, original.components, all.edges, original.component_weight);
  return {all.edges, tabulate<Id>(backend, all.source.size(), [=] GOKU_DEVICE(Index e) {
            return all.source[e] == kNone ? kNone : latent.source[all.source[e]];
          })};
}

void sharpen(Backend& backend, const Edges& edges, const Affinities& affinities, double pull,
             const Buffer<double>& scores) {
  const auto rank = rank_edges(backend, edges, affinities);
  for_each(backend, edges.count(),
           [=] GOKU_DEVICE(Index e) { scores[e] *= std::exp(kFullSharpness * pull * rank[e]); });
}

void share_degrees(Backend& backend, const Original& original, const Edges& edges,
                   const Adjacency& adjacency, double pull) {
  const Rows rows = adjacency.rows;
  const auto degree = original.degree;
  for_each(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    const auto share = [&](Id u) { return degree[u] / double(rows.length(u)); };
    const double shared = (share(edges.u[e]) + share(edges.v[e])) / 2;
    edges.w[e] = std::pow(edges.w[e], 1 - pull) * std::pow(shared, pull);
  });
  scale_components(backend, original.components, edges, original.component_weight);
}

}  // namespace goku::GOKU_BACKEND
