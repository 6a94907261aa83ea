// Clusters by repeated matching. Two clusters are rated by the weight between them over the product
// of their sizes, which keeps clusters round and of like size.

#include "rewire/hierarchy/clusters.hpp"

#include <cmath>

#include "core/mix_bits.hpp"
#include "graph/union_find.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// Each round of a matching pairs up over half of the clusters that can still be paired.
constexpr int kMatchingRounds = 3;
/// The largest size allowed, as a multiple of the size asked for. Clusters end up between half of
/// the largest size and all of it, so this factor centres their sizes on the size asked for.
constexpr double kLargestShare = 1.3;

/// The clusters while they are being merged. At this stage a node with no edge is still a cluster.
struct Merging {
  Clusters clusters;
  Buffer<Id> size;
};

/// A key for each edge. Its top 16 bits hold the rating to within a few percent, and its other bits
/// are random. The key is 0 if the two clusters together would exceed `most` nodes.
Buffer<Key> rate_edges(Backend& backend, const Merging& now, double most, Random random, int pass) {
  const Edges edges = now.clusters.graph;
  const auto names = now.clusters.names;
  const auto size = now.size;
  const Key salt = random.bits(0, pass).low;
  return tabulate<Key>(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    const double a = size[edges.u[e]];
    const double b = size[edges.v[e]];
    const Key noise = mix_bits(salt ^ edge_item(names[edges.u[e]], names[edges.v[e]]));
    return a + b > most ? 0 : (ordered_bits(edges.w[e] / (a * b)) >> 48 << 48) | noise >> 16;
  });
}

/// Joins the ends of each edge that has the best rating at both of its ends.
UnionFind match(Backend& backend, const Edges& edges, const Buffer<Key>& rating) {
  const UnionFind sets{sequence(backend, edges.nodes)};
  const auto matched = filled<std::uint8_t>(backend, edges.nodes, 0);
  for (int round = 0; round < kMatchingRounds; ++round) {
    const auto best = filled<Key>(backend, edges.nodes, 0);
    for_each(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
      if (rating[e] == 0 || (matched[edges.u[e]] | matched[edges.v[e]]) != 0) return;
      atomic_max(best[edges.u[e]], rating[e]);
      atomic_max(best[edges.v[e]], rating[e]);
    });
    for_each(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
      const Id u = edges.u[e];
      const Id v = edges.v[e];
      if (rating[e] == 0 || best[u] != rating[e] || best[v] != rating[e]) return;
      sets.join(u, v);
      matched[u] = matched[v] = 1;
    });
  }
  return sets;
}

/// The best rating among the edges of each cluster that has fewer than `least` nodes, and 0 for the
/// other clusters.
Buffer<Key> best_of_small(Backend& backend, const Merging& now, const Buffer<Key>& rating,
                          double least) {
  const Edges edges = now.clusters.graph;
  const auto size = now.size;
  const auto best = filled<Key>(backend, edges.nodes, 0);
  for_each(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    if (size[edges.u[e]] < least) atomic_max(best[edges.u[e]], rating[e]);
    if (size[edges.v[e]] < least) atomic_max(best[edges.v[e]], rating[e]);
  });
  return best;
}

/// The random bits of a rating, without the rest. The result is never 0.
GOKU_DEVICE inline Key random_part(Key rating) { return rating << 16 | 1; }

/// Random ratings for the edges along which one small cluster would join another, and 0 for the
/// other edges. Where weights rise along a path, few edges are the best at both their ends, so the
/// whole path would join up as one cluster. Matching by these ratings cuts the path into pairs.
Buffer<Key> rate_chains(Backend& backend, const Edges& edges, const Buffer<Key>& rating,
                        const Buffer<Key>& best) {
  return tabulate<Key>(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    const Key at_u = best[edges.u[e]];
    const Key at_v = best[edges.v[e]];
    const bool is_chain = smaller(at_u, at_v) == rating[e] && rating[e] != 0;
    return is_chain ? random_part(rating[e]) : 0;
  });
}

/// Joins each small cluster to its best neighbour, or to a random neighbour if the best would grow
/// past `most` nodes. The leaves of a hub have no other way into a connected cluster.
UnionFind adopt(Backend& backend, const Merging& now, const Buffer<Key>& rating,
                const Buffer<Key>& best, double most) {
  const Edges edges = now.clusters.graph;
  const auto size = now.size;
  const auto gain = filled<Id>(backend, edges.nodes, 0);
  const auto any = filled<Key>(backend, edges.nodes, 0);
  // Arc 2e is edge e seen from its first end, and arc 2e + 1 is edge e seen from its second end.
  const auto from = [=] GOKU_DEVICE(Index arc) { return (arc % 2 ? edges.v : edges.u)[arc / 2]; };
  for_each(backend, 2 * edges.count(), [=] GOKU_DEVICE(Index arc) {
    const Id u = from(arc);
    if (best[u] != 0) atomic_max(any[u], random_part(rating[arc / 2]));
    if (best[u] == rating[arc / 2]) atomic_add(gain[from(arc ^ 1)], size[u]);
  });
  const auto choice = filled<Key>(backend, edges.nodes, 0);
  for_each(backend, 2 * edges.count(), [=] GOKU_DEVICE(Index arc) {
    const Id u = from(arc);
    const Id v = from(arc ^ 1);
    if (best[u] != rating[arc / 2]) return;
    atomic_max(choice[u], size[v] + gain[v] > most ? any[u] : random_part(best[u]));
  });
  const UnionFind sets{sequence(backend, edges.nodes)};
  for_each(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    const Key own = random_part(rating[e]);
    if (choice[edges.u[e]] == own || choice[edges.v[e]] == own) sets.join(edges.u[e], edges.v[e]);
  });
  return sets;
}

Merging merge(Backend& backend, const Merging& now, const UnionFind& sets) {
  const Index n = now.size.size();
  const auto roots = select(backend, n, [=] GOKU_DEVICE(Index u) { return sets.parent[u] == u; });
  const auto number = places_in(backend, roots, n);
  const auto old_size = now.size;
  const auto size = filled<Id>(backend, roots.size(), 0);
  const auto into = tabulate<Id>(backend, n, [=] GOKU_DEVICE(Index u) {
    const Id cluster = number[sets.root(Id(u))];
    atomic_add(size[cluster], old_size[u]);
    return cluster;
  });
  return {{gather(backend, into, now.clusters.of),
           contract(backend, now.clusters.graph, into, roots.size()),
           gather(backend, now.clusters.names, roots)},
          size};
}

}  // namespace

Clusters find_clusters(Backend& backend, const Edges& edges, const Buffer<Id>& names, double size,
                       Random random) {
  Merging now{{sequence(backend, edges.nodes), edges, names}, filled<Id>(backend, edges.nodes, 1)};
  // A pass at most doubles a cluster's size. One extra pass lets unmatched clusters catch up.
  const int passes = int(std::ceil(std::log2(size))) + 1;
  for (int pass = 0; pass < passes && now.clusters.graph.count() > 0; ++pass) {
    backend.progress.tick();
    const auto rating = rate_edges(backend, now, std::round(kLargestShare * size), random, pass);
    now = merge(backend, now, match(backend, now.clusters.graph, rating));
  }
  for (int pass = passes;; ++pass) {
    const Edges graph = now.clusters.graph;
    // Every pass here draws the same random bits, so that a graph's clusters do not depend on how
    // many passes the other graphs of its batch need.
    const auto rating = rate_edges(backend, now, kInfinity, random, passes);
    const auto best = best_of_small(backend, now, rating, larger(2.0, size / 3));
    const auto chains = rate_chains(backend, graph, rating, best);
    if (pass < 2 * passes &&
        find_first(
            backend, chains.size(), [=] GOKU_DEVICE(Index e) { return chains[e] != 0; }) <
            chains.size()) {
      now = merge(backend, now, match(backend, graph, chains));
      continue;
    }
    now = merge(backend, now, adopt(backend, now, rating, best, 3 * size));
    break;
  }

  const auto sizes = now.size;
  const auto kept =
      select(backend, sizes.size(), [=] GOKU_DEVICE(Index k) { return sizes[k] > 1; });
  const auto number = places_in(backend, kept, sizes.size());
  return {gather(backend, number, now.clusters.of),
          renumber(backend, now.clusters.graph, number, kept.size()),
          gather(backend, now.clusters.names, kept)};
}

}  // namespace goku::GOKU_BACKEND
