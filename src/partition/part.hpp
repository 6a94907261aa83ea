#pragma once

// One rank's part of a graph.
//
// Each edge lives on exactly one rank, its *home*, which owns at least one of the edge's ends. A
// rank numbers its own nodes and its ghosts from 0, in the order of their global numbers, so the
// edges are sorted in both numberings and the library's code for Edges serves as it is.

#include <memory>

#include "core/random.hpp"
#include "graph/edges.hpp"
#include "partition/halo.hpp"

namespace goku::cpu::partition {

/// The home of the edge u < v. A hash picks the end, so a rank gets half its nodes' cut edges.
inline int home_of(const Layout& layout, Id u, Id v) {
  return layout.owner((scramble(scramble(u) + v) & 1U) != 0 ? u : v);
}

struct Part {
  const Peers* peers;
  Layout layout;
  /// It lists the global number of each local node. Every owned node is among them.
  std::shared_ptr<const Halo> halo;
  /// Between local nodes.
  Edges edges;

  [[nodiscard]] Backend& backend() const { return peers->backend; }
  [[nodiscard]] Id global(Index local) const { return halo->nodes[local]; }
  /// The global number of the first owned node.
  [[nodiscard]] Id first_node() const { return layout.starts[peers->link.rank]; }
  [[nodiscard]] Index owned() const { return halo->owned; }
  /// What the random numbers of edge e go by, which is the same on any number of ranks.
  [[nodiscard]] Key item(Index e) const {
    return edge_item(global(edges.u[e]), global(edges.v[e]));
  }
  /// An end of edge e that this rank owns, counted from its first owned node.
  [[nodiscard]] Index owned_end(Index e) const {
    return (halo->owns(edges.u[e]) ? edges.u[e] : edges.v[e]) - halo->first_owned;
  }
  /// The edges between global numbers.
  [[nodiscard]] Edges global_edges() const {
    return renumber(backend(), edges, halo->nodes, layout.nodes());
  }

  /// For each local node, the sum of term(e) over its edges on all ranks.
  template <class Term>
  [[nodiscard]] Buffer<double> sum_at_nodes(const Term& term) const {
    const auto total = filled(backend(), edges.nodes, 0.0);
    for (Index e = 0; e < edges.count(); ++e) {
      total[edges.u[e]] += term(e);
      total[edges.v[e]] += term(e);
    }
    halo->complete(total);
    return total;
  }
  [[nodiscard]] Buffer<double> degrees() const {
    return sum_at_nodes([&](Index e) { return edges.w[e]; });
  }
  /// Each owned node's number of neighbours.
  [[nodiscard]] Buffer<Id> count_neighbours() const;
};

/// The part that has these edges, which are sorted, between global numbers, and at their home.
Part make_part(const Peers& peers, const Layout& layout, const Edges& edges);

/// Pairs of nodes that are sent to other ranks, and sorted there. Equal pairs stay in the order of
/// their senders, and then in their own.
class Shipment {
 public:
  /// Pair i is (u[i], v[i]), either way round, and goes to the rank destination(smaller, larger).
  template <class F>
  Shipment(const Peers& peers, Index nodes, const Buffer<Id>& u, const Buffer<Id>& v,
           const F& destination)
      : backend_(peers.backend),
        code_(nodes),
        route_(peers, u.size(),
               [&](Index i) { return destination(smaller(u[i], v[i]), larger(u[i], v[i])); }),
        pairs_(route_.send<Key>([&](Index i) { return code_.pack(u[i], v[i]); })),
        order_(sort_positions(backend_, pairs_, code_.bits())) {}

  /// The smaller and the larger node of each pair that has arrived.
  [[nodiscard]] Id low(Index k) const { return code_.low(pairs_[k]); }
  [[nodiscard]] Id high(Index k) const { return code_.high(pairs_[k]); }
  [[nodiscard]] const Buffer<Key>& pairs() const { return pairs_; }
  /// Sends value(i) after each pair i, and returns the values of the pairs that have arrived.
  template <class T, class F>
  [[nodiscard]] Buffer<T> carry(const F& value) const {
    return gather(backend_, route_.send<T>(value), order_);
  }
  template <class T>
  [[nodiscard]] Buffer<T> carry(const Buffer<T>& values) const {
    return carry<T>([&](Index i) { return values[i]; });
  }
  /// The pairs that have arrived as a graph, from the weights of those that were sent.
  [[nodiscard]] Edges edges(Index nodes, const Buffer<double>& weights) const;

 private:
  Backend& backend_;
  PairCode code_;
  Route route_;
  Buffer<Key> pairs_;
  Buffer<Id> order_;
};

}  // namespace goku::cpu::partition
