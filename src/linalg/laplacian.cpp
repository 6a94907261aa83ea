#include "linalg/laplacian.hpp"

#include "graph/components.hpp"

namespace goku::GOKU_BACKEND {

Reals make_reals(Backend& backend, const Buffer<double>& values, bool with_fp32) {
  return {values, tabulate<float>(backend, with_fp32 ? values.size() : 0,
                                  [=] GOKU_DEVICE(Index i) { return values[i]; })};
}

Laplacian make_laplacian(Backend& backend, const Edges& edges, bool with_fp32) {
  return weigh_laplacian(backend, make_adjacency(backend, edges), edges.w, with_fp32);
}

Laplacian weigh_laplacian(Backend& backend, const Adjacency& adjacency,
                          const Buffer<double>& weights, bool with_fp32) {
  const auto weight = gather(backend, weights, adjacency.edge);
  const auto inverse_degree = allocate<double>(backend, adjacency.rows.count);
  sum_rows<double, 1>(
      backend, adjacency.rows, [=] GOKU_DEVICE(Index, Index arc, int) { return weight[arc]; },
      [=] GOKU_DEVICE(Index u, int, double degree) {
        inverse_degree[u] = degree > 0 ? 1 / degree : 0;
      });
  return {adjacency.rows, adjacency.neighbour, make_reals(backend, weight, with_fp32),
          make_reals(backend, inverse_degree, with_fp32)};
}

Laplacian make_fp32_laplacian(Backend& backend, const Edges& edges, const Adjacency& adjacency) {
  const auto edge = adjacency.edge;
  const auto weight = allocate<float>(backend, edge.size());
  const auto inverse_degree = allocate<float>(backend, edges.nodes);
  sum_rows<double, 1>(
      backend, adjacency.rows,
      [=] GOKU_DEVICE(Index, Index arc, int) {
        return double(weight[arc] = float(edges.w[edge[arc]]));
      },
      [=] GOKU_DEVICE(Index u, int, double degree) {
        inverse_degree[u] = degree > 0 ? float(1 / degree) : 0;
      });
  return {adjacency.rows, adjacency.neighbour, {{}, weight}, {{}, inverse_degree}};
}

Buffer<double> grounded_inverse(Backend& backend, const Edges& edges) {
  const Index n = edges.nodes;
  const auto matrix = filled(backend, n * n, 0.0);
  for_each(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    matrix[edges.u[e] * n + edges.v[e]] = matrix[edges.v[e] * n + edges.u[e]] = -edges.w[e];
  });
  const auto root = component_roots(backend, edges);
  for_each(backend, n, [=] GOKU_DEVICE(Index u) {
    double degree = 0;
    for (Index v = 0; v < n; ++v) degree -= matrix[u * n + v];
    // Each component's root is grounded. An isolated node gets a huge diagonal entry, so that its
    // entry of the inverse is negligible whatever the scale of the other weights.
    if (root[u] == u) degree = degree > 0 ? 2 * degree : 1e200;
    matrix[u * n + u] = degree;
  });
  return backend.invert(n, matrix) ? matrix : Buffer<double>();
}

}  // namespace goku::GOKU_BACKEND
