#pragma once

#include "analysis/curvature/forman.hpp"

namespace goku::GOKU_BACKEND {

/// Above this ratio of an edge's degrees, clearing a tally for each neighbour of v would cost more
/// than the tallies save.
inline constexpr Index kMostRatio = 512;

/// The graph, with each edge directed from its end of lower degree, u, to its other end, v.
/// FormanCounts defines the sets P and Q of an edge.
struct Oriented {
  Adjacency adjacency;
  Buffer<Id> u;
  Buffer<Id> v;

  [[nodiscard]] GOKU_DEVICE Index degree(Id x) const { return adjacency.rows.length(x); }
  [[nodiscard]] GOKU_DEVICE const Id* begin(Id x) const {
    return adjacency.neighbour.data() + adjacency.rows.begin(x);
  }
  [[nodiscard]] GOKU_DEVICE const Id* end(Id x) const { return begin(x + 1); }
  /// Where y is among the neighbours of x, or kNone.
  [[nodiscard]] GOKU_DEVICE Index place(Id x, Id y) const {
    const Id* list = begin(x);
    const Index i = partition_point(0, degree(x) - 1, [&](Index j) { return list[j] < y; });
    return list[i] == y ? i : kNone;
  }
  [[nodiscard]] GOKU_DEVICE Id edge(Id x, Index place) const {
    return adjacency.edge[adjacency.rows.begin(x) + place];
  }
  template <class F>
  GOKU_DEVICE void common(Id x, Id y, const F& found) const {
    intersect(begin(x), end(x), begin(y), end(y), found);
  }
  /// How many tallies edge e gets: one for each neighbour of v, or none if u is a leaf or the
  /// degrees differ too much.
  [[nodiscard]] GOKU_DEVICE Index tallies(Index e) const {
    const Index a = degree(u[e]);
    return a > 1 && degree(v[e]) <= kMostRatio * a ? degree(v[e]) : 0;
  }

  /// The number of neighbours that l ∈ Q has in P, if k is the first of them, and otherwise 0. So
  /// each l is counted once, without tallies.
  [[nodiscard]] GOKU_DEVICE Id count_once(Index e, Id k, Id l) const {
    Id count = 0;
    common(l, u[e], [&](const Id* p, const Id*) {
      if (*p == v[e] || (*p != k && place(v[e], *p) != kNone)) return true;
      if (*p < k) return false;
      ++count;
      return true;
    });
    return count;
  }
};

inline Oriented orient(Backend& backend, const Edges& edges, const Adjacency& adjacency) {
  const Oriented graph{adjacency, allocate<Id>(backend, edges.count()),
                       allocate<Id>(backend, edges.count())};
  for_each(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    const bool turn = graph.degree(edges.v[e]) < graph.degree(edges.u[e]);
    graph.u[e] = turn ? edges.v[e] : edges.u[e];
    graph.v[e] = turn ? edges.u[e] : edges.v[e];
  });
  return graph;
}

/// For each of `count` edges from `first`, a row with an entry for each neighbour of u.
inline Rows neighbour_rows(Backend& backend, const Oriented& graph, Index first, Index count) {
  return make_rows(backend, partial_sums(backend, count, [=] GOKU_DEVICE(Index i) {
                     return graph.degree(graph.u[first + i]);
                   }));
}

}  // namespace goku::GOKU_BACKEND
