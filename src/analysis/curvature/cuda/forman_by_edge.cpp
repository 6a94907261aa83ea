// The counts of Balanced Forman curvature on a GPU; FormanCounts defines them and the sets P and Q.
// An edge's work is divided by the neighbours of its end of lower degree, so a hub's own edges
// never walk the hub's list.

#include "analysis/curvature/oriented.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// Edges are counted in slices of about this many tallies, which bounds the tallies' memory.
constexpr Index kSliceTallies = Index{1} << 23;
/// The tally of a node that is not in Q.
constexpr Id kOutside = -1;

/// Fills in the counts of the `count` edges that start at `first`. The tallies of edge e start at
/// offsets[e].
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
        // u is a neighbour of v but is not in Q. The entry with k = v marks u as outside Q.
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

}  // namespace goku::GOKU_BACKEND
