#pragma once

// Conjugate gradients preconditioned by D⁻¹. A step is one product and two passes over the panels.

#include "linalg/cg/state.hpp"

namespace goku::GOKU_BACKEND {

/// x = D⁻¹b.
template <class T, int W>
void apply_jacobi(Backend& backend, const CgState<T, W>& state) {
  const auto b = state.b;
  const auto x = state.x;
  const auto inverse_degree = state.product.matrix.inverse_degree;
  for_cells<W>(backend, inverse_degree.size(),
               [=] GOKU_DEVICE(Index u, int c) { x(u, c) = inverse_degree[u] * b(u, c); });
}

template <class T, int W>
void start_jacobi(Backend& backend, const CgState<T, W>& state) {
  const auto r = state.b;
  const auto x = state.x;
  const auto p = state.product.x;
  const auto inverse_degree = state.product.matrix.inverse_degree;
  const auto columns = state.columns;
  const auto settled = state.settled;
  sum_columns<W>(
      backend, p.rows(),
      [=] GOKU_DEVICE(Index u, int c) {
        x(u, c) = 0;
        p(u, c) = inverse_degree[u] * r(u, c);
        return Terms<T>{p(u, c) * r(u, c)};
      },
      [=] GOKU_DEVICE(int c, Sums total) {
        columns[c] = {.divisor = total.first, .energy = settled[c]};
      });
}

/// Takes one step. With the spectrum of D⁻¹L above `gap`, the error's energy is at most rᵀD⁻¹r/gap.
/// The error's energy is also assumed to be at most three times what the step gained, since each
/// step removes a quarter of that energy.
template <class T, int W>
void step_jacobi(Backend& backend, const CgState<T, W>& state, Tolerance tolerance, double gap) {
  const auto r = state.b;
  const auto x = state.x;
  const auto p = state.product.x;
  const auto lp = state.product.y;
  const auto inverse_degree = state.product.matrix.inverse_degree;
  const auto alpha = state.alpha;
  const auto beta = state.beta;
  const auto columns = state.columns;

  run_product(backend, state.product, p, [=] GOKU_DEVICE(int c, Sums total) {
    alpha[c] = T(columns[c].template step<T>(total.first, columns[c].divisor, tolerance));
  });
  sum_columns<W>(
      backend, p.rows(),
      [=] GOKU_DEVICE(Index u, int c) {
        const T next = r(u, c) -= alpha[c] * lp(u, c);
        return Terms<T>{next * next, next * inverse_degree[u] * next};
      },
      [=] GOKU_DEVICE(int c, Sums total) {
        Column& column = columns[c];
        column.judge(tolerance, total.first, total.second,
                     smaller(total.second / gap, 3 * column.gain));
        const bool running = column.status == Status::running && column.divisor > 0;
        beta[c] = running ? T(total.second / column.divisor) : T{0};
        column.divisor = total.second;
      });
  for_cells<W>(backend, p.rows(), [=] GOKU_DEVICE(Index u, int c) {
    x(u, c) += alpha[c] * p(u, c);
    p(u, c) = inverse_degree[u] * r(u, c) + beta[c] * p(u, c);
  });
}

}  // namespace goku::GOKU_BACKEND
