#pragma once

#include <compare>

#include "backend/backend.hpp"

namespace goku::GOKU_BACKEND {

/// A weighted graph as its distinct edges, with u < v, sorted by u and then v.
struct Edges {
  Index nodes = 0;
  Buffer<Id> u;
  Buffer<Id> v;
  Buffer<double> w;

  [[nodiscard]] GOKU_HOST_DEVICE Index count() const { return u.size(); }

  /// Where the edge a < b is, or would go.
  [[nodiscard]] GOKU_DEVICE Index place_of(Id a, Id b) const {
    return partition_point(0, count(),
                           [&](Index e) { return u[e] < a || (u[e] == a && v[e] < b); });
  }
  [[nodiscard]] GOKU_DEVICE bool is(Index e, Id a, Id b) const {
    return e < count() && u[e] == a && v[e] == b;
  }
  [[nodiscard]] GOKU_DEVICE bool has(Id a, Id b) const { return is(place_of(a, b), a, b); }
};

Edges allocate_edges(Backend& backend, Index nodes, Index count);

/// An unordered pair of nodes. Pairs sort as edges do.
struct NodePair {
  Id u;
  Id v;

  GOKU_HOST_DEVICE NodePair(Id a, Id b) : u(smaller(a, b)), v(larger(a, b)) {}
  auto operator<=>(const NodePair&) const = default;
};

/// Packs an unordered pair of nodes into a key that sorts as edges do, in as few bits as it can.
struct PairCode {
  int node_bits;

  explicit PairCode(Index nodes) : node_bits(bits_below(nodes)) {}
  [[nodiscard]] int bits() const { return 2 * node_bits; }
  [[nodiscard]] GOKU_DEVICE Key pack(Index a, Index b) const {
    return Key(smaller(a, b)) << node_bits | Key(larger(a, b));
  }
  [[nodiscard]] GOKU_DEVICE Id low(Key key) const { return Id(key >> node_bits); }
  [[nodiscard]] GOKU_DEVICE Id high(Key key) const { return Id(key & ((Key{1} << node_bits) - 1)); }
};

/// Where each run of equal keys starts.
Buffer<Id> run_starts(Backend& backend, const Buffer<Key>& sorted);

/// The packed pair that means "no edge". It would unpack to a self-loop, so no real edge has it.
inline constexpr Key kNoPair = 0;

/// The graph of the packed pairs. Pair i weighs weights[items[i]], and parallel edges add up.
/// Consumes `pairs` and `items`.
Edges add_parallel(Backend& backend, Index nodes, Buffer<Key> pairs, Buffer<Id> items,
                   const Buffer<double>& weights);

/// The graph with node u renamed label[u] < nodes. Loops vanish and parallel edges add up.
Edges contract(Backend& backend, const Edges& edges, const Buffer<Id>& label, Index nodes);

/// Like contract(), for labels that increase over the nodes that have edges. Such labels need no
/// sort.
Edges renumber(Backend& backend, const Edges& edges, const Buffer<Id>& label, Index nodes);

/// The edges at these increasing positions.
Edges subgraph(Backend& backend, const Edges& edges, const Buffer<Id>& chosen);

/// A graph made from another one.
struct Derived {
  Edges edges;
  /// Each edge's position in the other graph, or kNone.
  Buffer<Id> source;
};

/// base + extra.
Derived add_edges(Backend& backend, const Edges& base, const Edges& extra);

double total_weight(Backend& backend, const Edges& edges);

struct WeightRange {
  double least = 1;
  double most = 1;

  [[nodiscard]] double spread() const { return most / least; }
};

WeightRange weight_range(Backend& backend, const Edges& edges);

}  // namespace goku::GOKU_BACKEND
