// An edge's work is shared out by the neighbours of its end of lower degree, so a hub's own edges
// never walk the hub's list.

#include "analysis/curvature/forman.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// Edges go in slices of about this many tallies, which bounds their memory.
constexpr Index kSliceTallies = Index{1} << 23;
/// Past this ratio of degrees, clearing tallies for Q would cost more than they save.
constexpr Index kMostRatio = 512;
/// The tally of a node that is not in Q.
constexpr Id kOutside = -1;

/// The graph, with each edge from its end of lower degree, u, to the other, v.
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
  /// One for each neighbour of v, or none.
  [[nodiscard]] GOKU_DEVICE Index tallies(Index e) const {
    const Index a = degree(u[e]);
    return a > 1 && degree(v[e]) <= kMostRatio * a ? degree(v[e]) : 0;
  }

  /// The count of l ∈ Q if k is its first neighbour in P, and otherwise 0. It needs no tallies.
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

Oriented orient(Backend& backend, const Edges& edges, const Adjacency& adjacency) {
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
Rows neighbour_rows(Backend& backend, const Oriented& graph, Index first, Index count) {
  return make_rows(backend, partial_sums(backend, count, [=] GOKU_DEVICE(Index i) {
                     return graph.degree(graph.u[first + i]);
                   }));
}

/// Fills in the counts of `count` edges from `first`. Edge e has tallies from offsets[e] on.
void count_slice(Backend& backend, const Oriented& graph, const Buffer<Index>& offsets, Index first,
                 Index count, const Buffer<FormanCounts>& out) {
  const Rows rows = neighbour_rows(backend, graph, first, count);
  const Index base = fetch(backend, offsets, first);
  const auto tallies = filled<Id>(backend, fetch(backend, offsets, first + count) - base, 0);
  const auto most = filled<Key>(backend, count, 0);
  sum_rows<double, 1>(
      backend, rows,
      [=] GOKU_DEVICE(Index i, Index entry, int) {
        const Index e = first + i;
        const Id k = graph.begin(graph.u[e])[entry - rows.begin(i)];
        // The entry of v itself takes u out of Q.
        const Index place = graph.place(graph.v[e], k == graph.v[e] ? graph.u[e] : k);
        if (place == kNone) return 0.0;
        if (graph.tallies(e) > 0) tallies[offsets[e] - base + place] = kOutside;
        return k == graph.v[e] ? 0.0 : 1.0;
      },
      [=] GOKU_DEVICE(Index i, int, double triangles) {
        const Index e = first + i;
        out[e] = {Id(graph.degree(graph.u[e])), Id(graph.degree(graph.v[e])), Id(triangles), 0, 0};
      });
  sum_rows<double, 1>(
      backend, rows,
      [=] GOKU_DEVICE(Index i, Index entry, int) {
        const Index e = first + i;
        const Id u = graph.u[e];
        const Id v = graph.v[e];
        const Id k = graph.begin(u)[entry - rows.begin(i)];
        if (k == v || graph.place(v, k) != kNone) return 0.0;
        const bool tallied = graph.tallies(e) > 0;
        Id own = 0;
        Id firsts = 0;
        Id top = 0;
        graph.common(k, v, [&](const Id*, const Id* l) {
          if (tallied) {
            Id& tally = tallies[offsets[e] - base + (l - graph.begin(v))];
            if (atomic_load(tally) == kOutside) return true;
            const Id before = atomic_add(tally, 1);
            firsts += Id(before == 0);
            top = larger(top, before + 1);
          } else {
            if (*l == u || graph.place(u, *l) != kNone) return true;
            const Id all = graph.count_once(e, k, *l);
            firsts += Id(all > 0);
            top = larger(top, all);
          }
          ++own;
          return true;
        });
        atomic_max(most[i], Key(larger(top, own)));
        return double(firsts + Id(own > 0));
      },
      [=] GOKU_DEVICE(Index i, int, double squares) { out[first + i].squares = Id(squares); });
  for_each(backend, count, [=] GOKU_DEVICE(Index i) { out[first + i].most = Id(most[i]); });
}

/// The end of the slice that starts at `first`.
Index slice_end(Backend& backend, const Buffer<Index>& offsets, Index first) {
  return evaluate<Index>(backend, first, [=] GOKU_DEVICE(Index from) {
    return partition_point(from + 1, offsets.size() - 1,
                           [&](Index e) { return offsets[e] - offsets[from] < kSliceTallies; });
  });
}

}  // namespace

Buffer<FormanCounts> forman_counts(Backend& backend, const Edges& edges,
                                   const Adjacency& adjacency) {
  backend.progress.enter("curvature");
  const Oriented graph = orient(backend, edges, adjacency);
  const auto offsets =
      partial_sums(backend, edges.count(), [=] GOKU_DEVICE(Index e) { return graph.tallies(e); });
  const auto out = allocate<FormanCounts>(backend, edges.count());
  for (Index first = 0; first < edges.count();) {
    const Index end = slice_end(backend, offsets, first);
    count_slice(backend, graph, offsets, first, end - first, out);
    backend.progress.tick();
    first = end;
  }
  return out;
}

Buffer<double> forman_curvatures(Backend& backend, const Edges& edges) {
  const auto counts = forman_counts(backend, edges, make_adjacency(backend, edges));
  return tabulate<double>(backend, edges.count(),
                          [=] GOKU_DEVICE(Index e) { return counts[e].curvature(); });
}

// The largest count is (A²)_vv = b. A count is 0 only where k closes a triangle on uv, and that is
// the one triangle on uk, or on vk.
Buffer<double> forman_code_curvatures(Backend& backend, const Edges& edges) {
  backend.progress.enter("curvature");
  const Oriented graph = orient(backend, edges, make_adjacency(backend, edges));
  const Rows rows = neighbour_rows(backend, graph, 0, edges.count());
  const auto triangles = allocate<Id>(backend, edges.count());
  sum_rows<double, 1>(
      backend, rows,
      [=] GOKU_DEVICE(Index e, Index entry, int) {
        const Id k = graph.begin(graph.u[e])[entry - rows.begin(e)];
        return graph.place(graph.v[e], k) == kNone ? 0.0 : 1.0;
      },
      [=] GOKU_DEVICE(Index e, int, double total) { triangles[e] = Id(total); });
  const auto out = allocate<double>(backend, edges.count());
  sum_rows<double, 1>(
      backend, rows,
      [=] GOKU_DEVICE(Index e, Index entry, int) {
        const Index from_u = entry - rows.begin(e);
        const Index from_v = graph.place(graph.v[e], graph.begin(graph.u[e])[from_u]);
        if (from_v == kNone) return 0.0;
        return double(triangles[graph.edge(graph.u[e], from_u)] == 1) +
               double(triangles[graph.edge(graph.v[e], from_v)] == 1);
      },
      [=] GOKU_DEVICE(Index e, int, double zeros) {
        const Id a = Id(graph.degree(graph.u[e]));
        const Id b = Id(graph.degree(graph.v[e]));
        out[e] = FormanCounts{a, b, triangles[e], a + b - Id(zeros), b}.formula();
      });
  return out;
}

}  // namespace goku::GOKU_BACKEND
