#include "partition/sets.hpp"

#include "graph/union_find.hpp"

namespace goku::cpu::partition {

// Each rank first joins what it can alone. Only one link for each ghost is then left.
NodeSets::NodeSets(const Part& part, const Buffer<std::uint8_t>& is_used)
    : peers_(*part.peers), layout_(part.layout), first_(part.first_node()) {
  Backend& backend = peers_.backend;
  const Edges& edges = part.edges;
  const Halo& halo = *part.halo;
  const UnionFind local{sequence(backend, edges.nodes)};
  for (Index e = 0; e < edges.count(); ++e) {
    if (is_used[e] != 0) local.join(edges.u[e], edges.v[e]);
  }
  // A local set's first owned node stands for it.
  const auto leader = filled<Id>(backend, edges.nodes, kNone);
  parent_ = allocate<Id>(backend, part.owned());
  for (Index u = 0; u < part.owned(); ++u) {
    Id& own = leader[local.root(Id(halo.first_owned + u))];
    if (own == kNone) own = Id(first_ + u);
    parent_[u] = own;
  }
  const auto ghosts = select(backend, edges.nodes, [&](Index u) {
    return !halo.owns(u) && leader[local.root(Id(u))] != kNone;
  });
  join(tabulate<Id>(backend, ghosts.size(), [&](Index k) { return leader[local.root(ghosts[k])]; }),
       gather(backend, halo.nodes, ghosts), filled<Key>(backend, ghosts.size(), 0));
}

Buffer<Id> NodeSets::parents_of(const Buffer<Id>& nodes) const {
  return look_up<Id>(peers_, layout_, nodes, [&](Id node) { return parent_[node - first_]; });
}

Index NodeSets::jump(const Buffer<Id>& nodes) {
  const auto above = parents_of(gather(peers_.backend, parent_, nodes));
  Index changes = 0;
  for (Index k = 0; k < nodes.size(); ++k)
    changes += Index(std::exchange(parent_[nodes[k]], above[k]) != above[k]);
  return changes;
}

Buffer<Id> NodeSets::hook(const Buffer<Id>& ends, const Buffer<Key>& keys, const Buffer<Id>& links,
                          const Buffer<std::uint8_t>& in_forest) {
  Backend& backend = peers_.backend;
  // Each rank offers a root its own lightest link, and the root's owner takes the lightest offer.
  const Distinct roots = find_distinct(backend, layout_, ends);
  const auto key_at = [&](Index end) { return keys[links[end / 2]]; };
  const auto lightest = filled<Id>(backend, roots.nodes.size(), kNone);
  for (Index end = 0; end < ends.size(); ++end) {
    Id& best = lightest[roots.place[end]];
    if (best == kNone || key_at(end) < key_at(best)) best = Id(end);
  }
  struct Offer {
    Key key;
    Id root;
    Id other;
  };
  const Route route(peers_, lightest.size(),
                    [&](Index k) { return layout_.owner(roots.nodes[k]); });
  const auto offers = route.send<Offer>(
      [&](Index k) { return Offer{key_at(lightest[k]), roots.nodes[k], ends[lightest[k] ^ 1]}; });
  const Distinct own =
      find_distinct(backend, layout_,
                    tabulate<Id>(backend, offers.size(), [&](Index i) { return offers[i].root; }));
  const auto taken = filled<Id>(backend, own.nodes.size(), kNone);
  for (Index i = 0; i < offers.size(); ++i) {
    Id& best = taken[own.place[i]];
    if (best == kNone || offers[i].key < offers[best].key) best = Id(i);
  }
  const auto is_taken = route.answer(tabulate<std::uint8_t>(
      backend, offers.size(), [&](Index i) { return taken[own.place[i]] == i; }));
  for (Index k = 0; k < lightest.size(); ++k) in_forest[links[lightest[k] / 2]] |= is_taken[k];

  const auto hooked =
      tabulate<Id>(backend, own.nodes.size(), [&](Index k) { return own.nodes[k] - first_; });
  for (Index k = 0; k < hooked.size(); ++k) parent_[hooked[k]] = offers[taken[k]].other;
  // The links are in a strict order, so the only cycles are pairs of roots that took the same link.
  const auto above = parents_of(gather(backend, parent_, hooked));
  for (Index k = 0; k < hooked.size(); ++k) {
    if (above[k] == own.nodes[k]) parent_[hooked[k]] = smaller(parent_[hooked[k]], own.nodes[k]);
  }
  return hooked;
}

Buffer<std::uint8_t> NodeSets::join(Buffer<Id> u, Buffer<Id> v, const Buffer<Key>& keys) {
  Backend& backend = peers_.backend;
  check_fits_a_rank(2 * keys.size());
  const auto in_forest = filled<std::uint8_t>(backend, keys.size(), 0);
  // The links that still join two sets, and the two ends of each.
  auto links = sequence(backend, keys.size());
  auto ends = tabulate<Id>(backend, 2 * keys.size(),
                           [&](Index end) { return (end % 2 == 0 ? u : v)[end / 2]; });
  u = v = {};
  std::vector<Buffer<Id>> rounds;
  while (true) {
    const auto roots = parents_of(ends);
    const auto open =
        select(backend, links.size(), [&](Index k) { return roots[2 * k] != roots[2 * k + 1]; });
    if (peers_.count(open.size()) == 0) break;
    links = gather(backend, links, open);
    ends = tabulate<Id>(backend, 2 * open.size(),
                        [&](Index end) { return roots[Index{2} * open[end / 2] + end % 2]; });
    rounds.push_back(hook(ends, keys, links, in_forest));
    while (peers_.count(jump(rounds.back())) > 0) {
    }
  }
  // A round's nodes point at roots that only later rounds have moved.
  for (; !rounds.empty(); rounds.pop_back()) jump(rounds.back());
  parent_ = parents_of(parent_);
  return in_forest;
}

}  // namespace goku::cpu::partition
