// Pairwise aggregation. Merging u and v hides the error x_u − x_v from the coarse graph, and leaves
// that error to Jacobi smoothing, which damps it at the rate w_uv·(1/d_u + 1/d_v). That rate is an
// edge's strength. When groups are paired again, d is a group's volume, the sum of its members'
// degrees, since Jacobi still works on the members.

#include "linalg/multigrid/aggregation.hpp"

#include <cstdint>

#include "core/random.hpp"
#include "graph/union_find.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// Each round pairs over half of the nodes that can still pair, so four rounds leave few unpaired.
constexpr int kHandshakeRounds = 4;
/// The most passes of pairing. Groups of more than about 16 nodes make the coarse graph a poor
/// approximation.
constexpr int kMaxPasses = 4;
/// A group is closed if less than this share of its volume leaves it. Jacobi could not damp the
/// difference between a closed group and its neighbour, so the coarse graph has to keep them apart.
constexpr double kLeastOpenness = 0.6;

/// A sort key for edge e: its rate to within a few percent, and then 32 bits that break ties at
/// random and differ for every edge.
GOKU_DEVICE Key rank(double rate, Index e) {
  return (ordered_bits(rate) >> 48 << 48) + scramble(std::uint32_t(e)) + 1;
}

/// A graph whose nodes are to be paired up. Another node may join a closed node, but a closed node
/// does not itself seek a partner.
struct Pairing {
  Edges edges;
  Buffer<double> inverse_volume;
  Buffer<std::uint8_t> closed;

  [[nodiscard]] GOKU_DEVICE double share(Index e, Id u) const {
    return closed[u] != 0 ? 0 : edges.w[e] * inverse_volume[u];
  }
  [[nodiscard]] GOKU_DEVICE Key strength(Index e) const {
    const double rate = share(e, edges.u[e]) + share(e, edges.v[e]);
    return rate > 0 ? rank(rate, e) : 0;
  }
  /// A key for how much u gains by joining v. The share of a v of small volume counts for no more
  /// than u's own, since such a v would tie u only weakly to the rest of the graph.
  [[nodiscard]] GOKU_DEVICE Key pull(Index e, Id u, Id v) const {
    return rank(share(e, u) + smaller(share(e, u), share(e, v)), e);
  }
};

/// Joins nodes in pairs, and flags the paired nodes. In a handshake, each node offers its strongest
/// open edge, and an edge that both its ends offer makes a pair.
Buffer<std::uint8_t> shake_hands(Backend& backend, const Pairing& graph, const UnionFind& sets) {
  const Edges edges = graph.edges;
  const auto strength =
      tabulate<Key>(backend, edges.count(), [=] GOKU_DEVICE(Index e) { return graph.strength(e); });
  const auto paired = filled<std::uint8_t>(backend, edges.nodes, 0);
  const auto strongest = filled<Key>(backend, edges.nodes, 0);
  auto offer = strongest;
  auto open = sequence(backend, edges.count());
  for (int round = 0; round < kHandshakeRounds && !open.empty(); ++round) {
    // An edge under half as strong as an end's best edge would make a poor pair. Adding 2⁵² to a
    // key doubles the rate that it encodes.
    const auto is_open = [=] GOKU_DEVICE(Id e) -> bool {
      const Id u = edges.u[e];
      const Id v = edges.v[e];
      return strength[e] > 0 &&
             (round == 0 || ((paired[u] | paired[v]) == 0 &&
                             strength[e] + (Key{1} << 52) >= larger(strongest[u], strongest[v])));
    };
    if (round > 0) offer = filled<Key>(backend, edges.nodes, 0);
    if (!kOnGpu) {
      open = gather(backend, open, select(backend, open.size(), [=] GOKU_DEVICE(Index i) {
                      return is_open(open[i]);
                    }));
    }
    for_each(backend, open.size(), [=] GOKU_DEVICE(Index i) {
      if (kOnGpu && !is_open(open[i])) return;
      atomic_max(offer[edges.u[open[i]]], strength[open[i]]);
      atomic_max(offer[edges.v[open[i]]], strength[open[i]]);
    });
    for_each(backend, open.size(), [=] GOKU_DEVICE(Index i) {
      const Id e = open[i];
      const Id u = edges.u[e];
      const Id v = edges.v[e];
      if (strength[e] == 0 || offer[u] != strength[e] || offer[v] != strength[e]) return;
      sets.parent[v] = u;
      paired[u] = paired[v] = 1;
    });
  }
  return paired;
}

/// Joins each node that is not closed and found no partner to the neighbour of greatest pull().
void attach_the_rest(Backend& backend, const Pairing& graph, const Buffer<std::uint8_t>& paired,
                     const UnionFind& sets) {
  const Edges edges = graph.edges;
  const auto best = filled<Key>(backend, edges.nodes, 0);
  for (const bool joining : {false, true}) {
    for_each(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
      for (int end = 0; end < 2; ++end) {
        const Id u = end == 0 ? edges.u[e] : edges.v[e];
        const Id v = end == 0 ? edges.v[e] : edges.u[e];
        if ((paired[u] | graph.closed[u]) != 0) continue;
        if (!joining) {
          atomic_max(best[u], graph.pull(e, u, v));
        } else if (best[u] == graph.pull(e, u, v)) {
          sets.join(u, v);
        }
      }
    });
  }
}

Aggregation aggregate_once(Backend& backend, const Pairing& graph) {
  const Index n = graph.edges.nodes;
  const UnionFind sets{sequence(backend, n)};
  attach_the_rest(backend, graph, shake_hands(backend, graph, sets), sets);
  const auto number =
      partial_sums(backend, n, [=] GOKU_DEVICE(Index u) { return sets.parent[u] == u; });
  const Later<Index> groups(backend, number.slice(n, 1));
  const auto group =
      tabulate<Id>(backend, n, [=] GOKU_DEVICE(Index u) { return number[sets.root(Id(u))]; });
  Edges coarse = contract(backend, graph.edges, group, n);
  coarse.nodes = groups.get()[0];
  return {group, coarse};
}

/// The graph of the groups, each with the volume of all its members.
Pairing pairing_of_groups(Backend& backend, const LaplacianMatrix<double>& fine,
                          const Buffer<Id>& group, const Edges& coarse) {
  const auto leaving = allocate<double>(backend, group.size());
  sum_rows<double, 1>(
      backend, fine.rows,
      [=] GOKU_DEVICE(Index u, Index arc, int) {
        return fine.weight[arc] * double(group[fine.neighbour[arc]] != group[u]);
      },
      [=] GOKU_DEVICE(Index u, int, double total) { leaving[u] = total; });
  const Groups groups = group_by(backend, group, coarse.nodes);
  const Rows rows = make_rows(backend, groups.offsets);
  const auto members = groups.members;
  const Pairing next{coarse, allocate<double>(backend, coarse.nodes),
                     allocate<std::uint8_t>(backend, coarse.nodes)};
  sum_rows<double, 1>(
      backend, rows,
      [=] GOKU_DEVICE(Index, Index i, int) {
        const double inverse = fine.inverse_degree[members[i]];
        return inverse > 0 ? 1 / inverse : 0;
      },
      [=] GOKU_DEVICE(Index k, int, double volume) {
        next.inverse_volume[k] = volume > 0 ? 1 / volume : 0;
      });
  sum_rows<double, 1>(
      backend, rows, [=] GOKU_DEVICE(Index, Index i, int) { return leaving[members[i]]; },
      [=] GOKU_DEVICE(Index k, int, double outward) {
        next.closed[k] =
            next.inverse_volume[k] > 0 && outward * next.inverse_volume[k] < kLeastOpenness ? 1 : 0;
      });
  return next;
}

}  // namespace

Aggregation aggregate(Backend& backend, const Edges& edges, const LaplacianMatrix<double>& matrix) {
  Pairing graph{edges, matrix.inverse_degree, filled<std::uint8_t>(backend, edges.nodes, 0)};
  Aggregation step = aggregate_once(backend, graph);
  Buffer<Id> group = step.group;
  // Merging removes few of an expander's edges, and a level with as many edges as the one above
  // would cost as much again. So the passes go on until the edges have halved too.
  const auto enough = [&] {
    return 3 * step.coarse.nodes <= edges.nodes && 2 * step.coarse.count() <= edges.count();
  };
  for (int pass = 1; pass < kMaxPasses && !enough(); ++pass) {
    graph = pairing_of_groups(backend, matrix, group, step.coarse);
    step = aggregate_once(backend, graph);
    group = gather(backend, step.group, group);
    // Most groups are closed, so another pass would gain little.
    if (4 * step.coarse.nodes > 3 * graph.edges.nodes) break;
  }
  return {group, step.coarse};
}

}  // namespace goku::GOKU_BACKEND
