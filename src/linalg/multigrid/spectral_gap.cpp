// Lanczos on D⁻¹L from a random vector v gives orthonormal polynomials p_k, and for any eigenvalue
// λ, |v's component along it|·|p_k(λ)| ≤ 1. The pivots of T − gap·I give both answers: a negative
// one shows a Ritz value below the gap, and a large |p_k(gap)| shows that nothing hides there.

#include <cmath>
#include <cstdint>

#include "core/random.hpp"
#include "graph/components.hpp"
#include "linalg/multigrid/hierarchy.hpp"

namespace goku::GOKU_BACKEND {
namespace {

enum class Verdict : std::uint8_t { open, gap, no_gap };

struct Recurrence {
  double alpha = 0;
  double beta = 0;
  double pivot = 1;
  /// 1/|p_k(gap)|.
  double hidden = 1;
  Verdict verdict = Verdict::open;
};

/// Random, with every eigenvector equally present, and none of the constants.
Panel<double, 1> start_vector(Backend& backend, const Edges& edges,
                              const Buffer<double>& inverse_degree) {
  const Random random{0, Purpose::conditioning};
  const auto v = tabulate<double>(backend, edges.nodes, [=] GOKU_DEVICE(Index u) {
    return random.centred(Key(u)) * std::sqrt(inverse_degree[u]);
  });
  const auto degree = tabulate<double>(backend, edges.nodes, [=] GOKU_DEVICE(Index u) {
    return inverse_degree[u] > 0 ? 1 / inverse_degree[u] : 1;
  });
  const Components components = find_components(backend, edges);
  const auto volume =
      sum_by_component<1>(backend, components, [=] GOKU_DEVICE(Id u, int) { return degree[u]; });
  const auto mass = sum_by_component<1>(backend, components,
                                        [=] GOKU_DEVICE(Id u, int) { return degree[u] * v[u]; });
  const double norm = std::sqrt(sum(backend, edges.nodes, [=] GOKU_DEVICE(Index u) {
    v[u] -= mass(components.of[u], 0) / volume(components.of[u], 0);
    return degree[u] * square(v[u]);
  }));
  for_each(backend, edges.nodes, [=] GOKU_DEVICE(Index u) { v[u] /= norm; });
  return {v};
}

}  // namespace

bool has_gap(Backend& backend, const Edges& edges, const Laplacian& laplacian, double gap) {
  if (edges.count() == 0) return true;
  const Index n = edges.nodes;
  const auto matrix = laplacian.as<double>();
  const auto inverse_degree = matrix.inverse_degree;
  const double unlikely = 0.01 / std::sqrt(double(n));
  const auto state = filled(backend, 1, Recurrence{});
  auto v = start_vector(backend, edges, inverse_degree);
  Panel<double, 1> previous{filled(backend, n, 0.0)};
  // A graph that takes longer to decide is too near the threshold for Jacobi to be the better
  // choice.
  const int most_steps = static_cast<int>(std::log(1 / unlikely) / std::sqrt(gap));
  for (int step = 1; step <= most_steps; ++step) {
    backend.progress.tick();
    multiply(
        backend, matrix, v,
        [=] GOKU_DEVICE(Index u, int, double product) {
          previous(u, 0) = inverse_degree[u] * product - state[0].beta * previous(u, 0);
          return Sums{v(u, 0) * product};
        },
        [=] GOKU_DEVICE(int, Sums total) { state[0].alpha = total.first; });
    sum_columns<1>(
        backend, n,
        [=] GOKU_DEVICE(Index u, int) {
          const double next = previous(u, 0) -= state[0].alpha * v(u, 0);
          return Sums{inverse_degree[u] > 0 ? square(next) / inverse_degree[u] : 0};
        },
        [=] GOKU_DEVICE(int, Sums total) {
          Recurrence& s = state[0];
          if (s.verdict != Verdict::open) return;
          s.pivot = s.alpha - gap - square(s.beta) / s.pivot;
          s.beta = std::sqrt(total.first);
          s.hidden *= s.beta / s.pivot;
          if (s.hidden <= unlikely) s.verdict = Verdict::gap;
          if (!(s.pivot > 0)) s.verdict = Verdict::no_gap;
        });
    if (step % Backend::kStepsPerCheck == 0 && fetch(backend, state).verdict != Verdict::open)
      break;
    for_each(backend, n, [=] GOKU_DEVICE(Index u) { previous(u, 0) /= state[0].beta; });
    std::swap(v, previous);
  }
  return fetch(backend, state).verdict == Verdict::gap;
}

}  // namespace goku::GOKU_BACKEND
