#include "analysis/curvature/forman.hpp"

#include "analysis/curvature/oriented.hpp"

namespace goku::GOKU_BACKEND {

Buffer<double> forman_curvatures(Backend& backend, const Edges& edges) {
  const auto counts = forman_counts(backend, edges, make_adjacency(backend, edges));
  return tabulate<double>(backend, edges.count(),
                          [=] GOKU_DEVICE(Index e) { return counts[e].curvature(); });
}

// The largest count is (A²)_vv = b. A count is 0 only where k closes a triangle on uv, and that
// triangle is the only one on the edge uk, or on the edge vk.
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
