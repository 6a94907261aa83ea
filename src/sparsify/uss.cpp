#include "sparsify/uss.hpp"

#include <cmath>

#include "linalg/eigen/eigenpairs.hpp"
#include "sparsify/budget.hpp"

namespace goku::GOKU_BACKEND {

Buffer<double> uss_probabilities(Backend& backend, const Edges& edges, const Components& components,
                                 Key seed) {
  const Index m = edges.count();
  const ComponentPairs pairs = component_pairs(backend, edges, components, {.seed = seed});
  const auto f = pairs.vectors;
  const auto p = tabulate<double>(backend, m, [=] GOKU_DEVICE(Index e) {
    const auto size = double(components.size(components.of[edges.u[e]]));
    return std::sqrt(size) * std::abs(f[edges.u[e]] - f[edges.v[e]]);
  });
  const double floor =
      kLeastSeparation * sum(backend, m, [=] GOKU_DEVICE(Index e) { return p[e]; }) / double(m);
  const Rows rows = pairs.laplacian.rows;
  const double total = sum(backend, m, [=] GOKU_DEVICE(Index e) {
    return p[e] =
               double(rows.length(edges.u[e]) + rows.length(edges.v[e]) + 1) / larger(p[e], floor);
  });
  for_each(backend, m, [=] GOKU_DEVICE(Index e) { p[e] /= total; });
  return p;
}

}  // namespace goku::GOKU_BACKEND
