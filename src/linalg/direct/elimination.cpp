#include "linalg/direct/elimination.hpp"

#include <cstdint>

#include "core/random.hpp"
#include "linalg/plan.hpp"

namespace goku::GOKU_BACKEND {
namespace {

constexpr Index kSlots = kMaxEliminatedDegree;

/// The edges of the nodes of low degree. A higher degree is only known to exceed kSlots.
struct Stars {
  Buffer<Id> degree;
  Buffer<Id> edge;

  GOKU_DEVICE void add(Id node, Index e) const {
    if (atomic_load(degree[node]) > kSlots) return;
    const Id slot = atomic_add(degree[node], Id{1});
    if (slot < kSlots) edge[node * kSlots + slot] = Id(e);
  }

  /// Sorts a node's edges, whose order in the slots depends on the threads' timing.
  GOKU_DEVICE void sort(Index node) const {
    Id* slot = &edge[node * kSlots];
    for (Id i = 1; i < degree[node]; ++i) {
      for (Id j = i; j > 0 && slot[j] < slot[j - 1]; --j) {
        const Id moved = slot[j];
        slot[j] = slot[j - 1];
        slot[j - 1] = moved;
      }
    }
  }
};

GOKU_DEVICE Id other_end(const Edges& edges, Id e, Id node) {
  return edges.u[e] ^ edges.v[e] ^ node;
}

/// An independent set among the candidates, low degrees first: two sweeps of Luby's rule.
Buffer<Id> independent_set(Backend& backend, const Edges& edges, const Stars& stars,
                           const Buffer<Id>& candidates, std::uint32_t salt) {
  constexpr Key kOut = ~Key{0};
  constexpr Key kIn = 0;
  const auto priority = filled(backend, edges.nodes, kOut);
  for_each(backend, candidates.size(), [=] GOKU_DEVICE(Index i) {
    const Id u = candidates[i];
    priority[u] = Key(stars.degree[u] + 1) << 32 | scramble(std::uint32_t(u) + salt);
  });
  const auto wins = allocate<std::uint8_t>(backend, candidates.size());
  for (int sweep = 0; sweep < 2; ++sweep) {
    for_each(backend, sweep > 0 ? candidates.size() : 0, [=] GOKU_DEVICE(Index i) {
      if (wins[i] == 0) return;
      const Id u = candidates[i];
      priority[u] = kIn;
      for (Id k = 0; k < stars.degree[u]; ++k) {
        atomic_store(priority[other_end(edges, stars.edge[u * kSlots + k], u)], Key{kOut});
      }
    });
    for_each(backend, candidates.size(), [=] GOKU_DEVICE(Index i) {
      const Id u = candidates[i];
      bool least = priority[u] != kOut;
      for (Id k = 0; k < stars.degree[u]; ++k) {
        least &= priority[u] < priority[other_end(edges, stars.edge[u * kSlots + k], u)];
      }
      wins[i] = least ? 1 : 0;
    });
  }
  return gather(backend, candidates, backend.select(wins));
}

/// A round of elimination, before the nodes have their positions. A spare slot's neighbour is
/// kNone.
struct Removal {
  Buffer<Id> nodes;
  Buffer<double> inverse_degree;
  Buffer<Id> neighbour;
  Buffer<double> share;
};

/// Replaces each node's star by a clique on its neighbours, of weights w_a·w_b/d.
Removal remove_stars(Backend& backend, Edges& graph, const Stars& stars, const Buffer<Id>& nodes,
                     const Buffer<std::uint8_t>& removed) {
  const Edges edges = graph;
  const Index slots = nodes.size() * kSlots;
  const Removal out{nodes, allocate<double>(backend, nodes.size()), allocate<Id>(backend, slots),
                    allocate<double>(backend, slots)};
  // The new edge in slot k joins neighbours k and k + 1, cyclically.
  const auto fill_weight = allocate<double>(backend, slots);
  for_each(backend, nodes.size(), [=] GOKU_DEVICE(Index i) {
    const Id u = nodes[i];
    removed[u] = 1;
    stars.sort(u);
    double w[kSlots];
    for (Index k = 0; k < kSlots; ++k) {
      const Id e = k < stars.degree[u] ? stars.edge[u * kSlots + k] : kNone;
      out.neighbour[i * kSlots + k] = e == kNone ? kNone : other_end(edges, e, u);
      w[k] = e == kNone ? 0 : edges.w[e];
    }
    out.inverse_degree[i] = weigh_star(w, &out.share[i * kSlots], &fill_weight[i * kSlots]);
  });

  const PairCode code(edges.nodes);
  const auto fill_pair = [=] GOKU_DEVICE(Index k) -> Key {
    return code.pack(out.neighbour[k], out.neighbour[k - k % kSlots + (k + 1) % kSlots]);
  };
  if (const Index m = edges.count(); m < kTuning.resorted_edges) {
    const auto weights = allocate<double>(backend, m + slots);
    const auto all = tabulate<Key>(backend, m + slots, [=] GOKU_DEVICE(Index i) {
      weights[i] = i < m ? edges.w[i] : fill_weight[i - m];
      if (i >= m) return weights[i] > 0 ? fill_pair(i - m) : kNoPair;
      return (removed[edges.u[i]] | removed[edges.v[i]]) == 0 ? code.pack(edges.u[i], edges.v[i])
                                                              : kNoPair;
    });
    graph = add_parallel(backend, edges.nodes, all, sequence(backend, m + slots), weights);
    return out;
  }
  const auto used = select(backend, slots, [=] GOKU_DEVICE(Index k) { return fill_weight[k] > 0; });
  const auto pairs =
      tabulate<Key>(backend, used.size(), [=] GOKU_DEVICE(Index i) { return fill_pair(used[i]); });
  const auto untouched = select(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    return (removed[edges.u[e]] | removed[edges.v[e]]) == 0;
  });
  graph = add_edges(backend, subgraph(backend, edges, untouched),
                    add_parallel(backend, edges.nodes, pairs, used, fill_weight))
              .edges;
  return out;
}

EliminationRound make_round(Backend& backend, const Removal& removal, Index first,
                            const Buffer<Id>& position, bool with_fp32) {
  const Index slots = removal.neighbour.size();
  const Id spare_row = Id(position.size());
  const auto neighbour = tabulate<Id>(backend, slots, [=] GOKU_DEVICE(Index k) {
    return removal.neighbour[k] == kNone ? spare_row : position[removal.neighbour[k]];
  });
  auto used =
      select(backend, slots, [=] GOKU_DEVICE(Index k) { return neighbour[k] != spare_row; });
  auto targets =
      tabulate<Key>(backend, used.size(), [=] GOKU_DEVICE(Index i) { return neighbour[used[i]]; });
  backend.sort(targets, used, bits_below(first));
  const auto starts = run_starts(backend, targets);
  const auto offsets = tabulate<Index>(backend, starts.size() + 1, [=] GOKU_DEVICE(Index i) {
    return i < starts.size() ? Index{starts[i]} : used.size();
  });
  return {
      first,
      make_reals(backend, removal.inverse_degree, with_fp32),
      neighbour,
      make_reals(backend, removal.share, with_fp32),
      tabulate<Id>(backend, starts.size(), [=] GOKU_DEVICE(Index i) { return targets[starts[i]]; }),
      make_rows(backend, offsets),
      tabulate<Id>(backend, used.size(),
                   [=] GOKU_DEVICE(Index i) { return first + used[i] / kSlots; }),
      make_reals(backend, gather(backend, removal.share, used), with_fp32)};
}

/// The next round's nodes, and their stars. There are none if they would not repay the round.
Buffer<Id> choose_nodes(Backend& backend, const Edges& edges, const Stars& stars,
                        const Buffer<std::uint8_t>& removed, Index remaining, std::uint32_t round) {
  fill(backend, stars.degree, Id{0});
  for_each(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    stars.add(edges.u[e], e);
    stars.add(edges.v[e], e);
  });
  const auto candidates = select(backend, edges.nodes, [=] GOKU_DEVICE(Index u) {
    return removed[u] == 0 && stars.degree[u] <= kSlots;
  });
  // A round costs a pass over all the edges, and in return every iteration skips the removed rows.
  const Index worthwhile = (remaining + edges.count() / 4) / 16;
  if (candidates.size() <= worthwhile) return {};
  const auto nodes = independent_set(backend, edges, stars, candidates, round * 0x9E3779B9U);
  // Slots are numbered in 32 bits, as edges are, which limits the nodes of a round.
  return nodes.slice(0, smaller<Index>(nodes.size(), INT32_MAX / kSlots));
}

}  // namespace

Reduction eliminate(Backend& backend, Edges& edges, bool with_fp32, Index enough) {
  const Index n = edges.nodes;
  const Stars stars{allocate<Id>(backend, n), allocate<Id>(backend, n * kSlots)};
  const auto removed = filled<std::uint8_t>(backend, n, 0);
  std::vector<Removal> removals;
  for (Index remaining = n; remaining > enough; remaining -= removals.back().nodes.size()) {
    const auto nodes = choose_nodes(backend, edges, stars, removed, remaining, removals.size());
    if (nodes.empty()) break;
    removals.push_back(remove_stars(backend, edges, stars, nodes, removed));
  }
  if (removals.empty()) return {sequence(backend, n), {}};

  const auto kept = select(backend, n, [=] GOKU_DEVICE(Index u) { return removed[u] == 0; });
  const auto position = places_in(backend, kept, n);
  edges = renumber(backend, edges, position, kept.size());
  // The neighbours of a round's nodes are eliminated later or never, so the last round is placed
  // first.
  std::vector<EliminationRound> rounds(removals.size());
  for (Index first = kept.size(); !removals.empty(); removals.pop_back()) {
    const auto nodes = removals.back().nodes;
    for_each(backend, nodes.size(),
             [=] GOKU_DEVICE(Index i) { position[nodes[i]] = Id(first + i); });
    rounds[removals.size() - 1] = make_round(backend, removals.back(), first, position, with_fp32);
    first += nodes.size();
  }
  return {position, rounds};
}

}  // namespace goku::GOKU_BACKEND
