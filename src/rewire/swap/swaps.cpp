#include "rewire/swap/swaps.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// The rounds that choose swaps. Each round takes the swaps that have the least key at all four of
/// their nodes.
constexpr int kClaimRounds = 3;
constexpr Key kNever = ~Key{0};

/// Keys whose increasing order is a draw without replacement, in proportion to the squared gains.
/// The low 32 bits hold the swap's position, so that no two keys are equal.
Buffer<Key> swap_keys(Backend& backend, const Swapping& graph, const Buffer<Swap>& scored,
                      Random random) {
  const Edges input = graph.input;
  const Edges now = graph.now.edges;
  return tabulate<Key>(backend, scored.size(), [=] GOKU_DEVICE(Index i) {
    const Swap swap = scored[i];
    if (!(swap.gain > 0) || swap.a == swap.c || swap.b == swap.d) return kNever;
    for (int k = 0; k < 2; ++k) {
      const NodePair pair = k == 0 ? NodePair(swap.a, swap.c) : NodePair(swap.b, swap.d);
      if (input.has(pair.u, pair.v) || now.has(pair.u, pair.v)) return kNever;
    }
    const double time = -std::log(random.uniform(Key(i), 1)) / square(swap.gain);
    return (ordered_bits(time) >> 32 << 32) | Key(i);
  });
}

/// Chooses up to `wanted` swaps that share no node. The call overwrites `keys`.
Buffer<Id> choose_swaps(Backend& backend, Index nodes, const Buffer<Swap>& scored,
                        const Buffer<Key>& keys, Index wanted) {
  const auto won = filled(backend, scored.size(), kNever);
  const auto used = filled<std::uint8_t>(backend, nodes, 0);
  for (int round = 0; round < kClaimRounds; ++round) {
    const auto first = filled(backend, nodes, kNever);
    for_each(backend, scored.size(), [=] GOKU_DEVICE(Index i) {
      if (keys[i] == kNever) return;
      const Swap swap = scored[i];
      if ((used[swap.a] | used[swap.b] | used[swap.c] | used[swap.d]) != 0) {
        keys[i] = kNever;
        return;
      }
      atomic_min(first[swap.a], keys[i]);
      atomic_min(first[swap.b], keys[i]);
      atomic_min(first[swap.c], keys[i]);
      atomic_min(first[swap.d], keys[i]);
    });
    for_each(backend, scored.size(), [=] GOKU_DEVICE(Index i) {
      const Swap swap = scored[i];
      if (keys[i] == kNever || first[swap.a] != keys[i] || first[swap.b] != keys[i] ||
          first[swap.c] != keys[i] || first[swap.d] != keys[i]) {
        return;
      }
      won[i] = keys[i];
      used[swap.a] = used[swap.b] = used[swap.c] = used[swap.d] = 1;
    });
  }
  const auto winners =
      select(backend, won.size(), [=] GOKU_DEVICE(Index i) { return won[i] != kNever; });
  return gather(backend, winners, smallest(backend, gather(backend, won, winners), wanted));
}

}  // namespace

EdgePool make_pool(Backend& backend, const Swapping& graph, const Buffer<Id>& edges) {
  const auto component =
      gather(backend, graph.components.of, gather(backend, graph.now.edges.u, edges));
  return {edges, group_by(backend, component, graph.components.count())};
}

Index make_swaps(Backend& backend, Swapping& graph, const Buffer<Swap>& scored, Index wanted,
                 Random random) {
  const Edges now = graph.now.edges;
  const auto chosen =
      choose_swaps(backend, now.nodes, scored, swap_keys(backend, graph, scored, random), wanted);
  if (chosen.empty()) return 0;
  const PairCode code(now.nodes);
  const auto stays = filled<std::uint8_t>(backend, now.count(), 1);
  auto pairs = tabulate<Key>(backend, 2 * chosen.size(), [=] GOKU_DEVICE(Index i) {
    const Swap swap = scored[chosen[i / 2]];
    stays[i % 2 == 0 ? swap.first : swap.second] = 0;
    return i % 2 == 0 ? code.pack(swap.a, swap.c) : code.pack(swap.b, swap.d);
  });
  const Edges added = add_parallel(backend, now.nodes, pairs, sequence(backend, pairs.size()),
                                   filled(backend, pairs.size(), 1.0));
  const auto kept = backend.select(stays);
  const Derived next = add_edges(backend, subgraph(backend, now, kept), added);
  const auto place = next.source;
  const auto source = graph.now.source;
  graph.now = {next.edges, tabulate<Id>(backend, place.size(), [=] GOKU_DEVICE(Index e) {
                 return place[e] == kNone ? kNone : source[kept[place[e]]];
               })};
  return chosen.size();
}

}  // namespace goku::GOKU_BACKEND
