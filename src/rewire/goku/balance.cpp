#include "rewire/goku/balance.hpp"

#include "rewire/goku/formulas.hpp"

namespace goku::GOKU_BACKEND {

void balance_degrees(Backend& backend, const Edges& edges, const Buffer<double>& original,
                     double allowance, const std::function<Buffer<double>()>& degrees) {
  const auto target = allocate<double>(backend, edges.nodes);
  for (int round = 0; round < kBalanceRounds; ++round) {
    const auto factor = degrees();
    for_each(backend, edges.nodes, [=] GOKU_DEVICE(Index u) {
      if (round == 0) target[u] = target_degree(original[u], factor[u], allowance);
      factor[u] = balance_factor(target[u], factor[u]);
    });
    for_each(backend, edges.count(),
             [=] GOKU_DEVICE(Index e) { edges.w[e] *= factor[edges.u[e]] * factor[edges.v[e]]; });
  }
}

void balance(Backend& backend, const Original& original, const Edges& edges,
             const Adjacency& adjacency) {
  const auto degree = original.degree;
  const double squares =
      sum(backend, edges.nodes, [=] GOKU_DEVICE(Index u) { return square(degree[u]); });
  balance_degrees(backend, edges, degree, degree_allowance(squares, edges.nodes),
                  [&] { return weighted_degrees(backend, adjacency, edges.w); });
  scale_components(backend, original.components, edges, original.component_weight);
}

}  // namespace goku::GOKU_BACKEND
