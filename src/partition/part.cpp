#include "partition/part.hpp"

namespace goku::cpu::partition {

Buffer<Id> Part::count_neighbours() const {
  const auto count = halo->owned_part(sum_at_nodes([](Index) { return 1.0; }));
  return tabulate<Id>(backend(), owned(), [&](Index u) { return count[u]; });
}

Part make_part(const Peers& peers, const Layout& layout, const Edges& edges) {
  Backend& backend = peers.backend;
  const Id first = layout.starts[peers.link.rank];
  const Index owned = layout.size(peers.link.rank);
  const auto is_owned = [&](Id node) { return node >= first && node - first < owned; };
  const auto cut = select(backend, edges.count(),
                          [&](Index e) { return !is_owned(edges.u[e]) || !is_owned(edges.v[e]); });
  const Distinct ghosts =
      find_distinct(backend, layout, tabulate<Id>(backend, cut.size(), [&](Index k) {
                      return is_owned(edges.u[cut[k]]) ? edges.v[cut[k]] : edges.u[cut[k]];
                    }));
  const Index below = place_in(ghosts.nodes, first);
  const auto nodes = tabulate<Id>(backend, owned + ghosts.nodes.size(), [&](Index i) {
    if (i < below) return ghosts.nodes[i];
    return i < below + owned ? Id(first + i - below) : ghosts.nodes[i - owned];
  });

  const auto as_if_owned = [&](const Buffer<Id>& ends) {
    return tabulate<Id>(backend, ends.size(), [&](Index e) { return below + ends[e] - first; });
  };
  const Edges local{nodes.size(), as_if_owned(edges.u), as_if_owned(edges.v), edges.w};
  for (Index k = 0; k < cut.size(); ++k) {
    // A ghost below the owned nodes is its edge's smaller end.
    const Id ghost = ghosts.place[k];
    (ghost < below ? local.u : local.v)[cut[k]] = ghost < below ? ghost : Id(ghost + owned);
  }
  return {&peers, layout, std::make_shared<Halo>(peers, layout, nodes), local};
}

Edges Shipment::edges(Index nodes, const Buffer<double>& weights) const {
  return {nodes, tabulate<Id>(backend_, pairs_.size(), [&](Index k) { return low(k); }),
          tabulate<Id>(backend_, pairs_.size(), [&](Index k) { return high(k); }), carry(weights)};
}

}  // namespace goku::cpu::partition
