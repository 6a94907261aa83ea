#pragma once

// The K-cycle (Notay and Vassilevski 2008): a level's preconditioner is damped Jacobi before and
// after one or two conjugate-gradient steps on the next level. That preconditioner is not linear,
// so the outer method is flexible conjugate gradients, which makes each direction L-orthogonal to
// the previous one explicitly.

#include <cstddef>
#include <vector>

#include "linalg/cg/state.hpp"

namespace goku::GOKU_BACKEND {

/// Jacobi's damping factor. D⁻¹L has its spectrum in [0, 2], and this factor damps the upper part
/// of the spectrum evenly.
inline constexpr double kDamping = 0.75;

template <class T, int W>
struct Workspace {
  const System& system;
  std::vector<CgState<T, W>> levels;

  /// The kernel launches that a GPU records and replays: a solve's first step and its later steps,
  /// both recorded for `tolerance`, and a single cycle without a solve.
  Tolerance tolerance = {};
  Recording first_step = {};
  Recording later_step = {};
  Recording cycle = {};
  /// The previous solve's iterations. A GPU first checks the next solve's convergence after as
  /// many.
  int iterations = 0;
};

template <class T, int W>
void solve_coarse(Backend& backend, const Workspace<T, W>& work, std::size_t depth);

/// z = the dense inverse times r.
template <class T, int W>
void apply_inverse(Backend& backend, const Level& level, const Panel<T, W>& r,
                   const Panel<T, W>& z) {
  const double* inverse = level.inverse.data();
  const Index n = level.remaining();
  sum_rows<double, W>(
      backend, level.inverse_rows,
      [=] GOKU_DEVICE(Index row, Index k, int c) { return inverse[k] * r(k - row * n, c); },
      [=] GOKU_DEVICE(Index row, int c, double total) { z(row, c) = T(total); });
}

/// z ≈ L⁺r on the rows that elimination leaves. Uses the level's own z and `smoothed`.
template <class T, int W>
void precondition(Backend& backend, const Workspace<T, W>& work, std::size_t depth,
                  const Panel<T, W>& z) {
  const Level& level = work.system.levels[depth];
  const CgState<T, W>& state = work.levels[depth];
  const auto r = state.b;
  if (!level.inverse.empty()) return apply_inverse(backend, level, r, z);

  const bool last = level.coarse_row.empty();
  const auto y = last ? z : state.smoothed;
  const T* inverse_degree = state.product.matrix.inverse_degree.data();
  for_cells<W>(backend, level.remaining(), [=] GOKU_DEVICE(Index u, int c) {
    y(u, c) = T(kDamping) * inverse_degree[u] * r(u, c);
  });
  if (last) return;

  multiply(backend, state.product.matrix, y,
           [=] GOKU_DEVICE(Index u, int c, T ly) { z(u, c) = r(u, c) - ly; });
  const Id* members = level.group_members.data();
  const auto coarse_b = work.levels[depth + 1].b;
  sum_rows<T, W>(
      backend, level.group_rows,
      [=] GOKU_DEVICE(Index, Index i, int c) { return z(members[i], c); },
      [=] GOKU_DEVICE(Index group, int c, T total) { coarse_b(group, c) = total; });

  solve_coarse(backend, work, depth + 1);

  const Id* coarse_row = level.coarse_row.data();
  const auto coarse_x = work.levels[depth + 1].x;
  for_cells<W>(backend, level.remaining(),
               [=] GOKU_DEVICE(Index u, int c) { y(u, c) += coarse_x(coarse_row[u], c); });
  multiply(backend, state.product.matrix, y, [=] GOKU_DEVICE(Index u, int c, T ly) {
    z(u, c) = y(u, c) + T(kDamping) * inverse_degree[u] * (r(u, c) - ly);
  });
}

/// p = z − (zᵀLp/pᵀLp)·p.
template <class T, int W>
void turn_direction(Backend& backend, const CgState<T, W>& state) {
  const auto z = state.z;
  const auto p = state.product.x;
  const auto lp = state.product.y;
  const auto beta = state.beta;
  const auto columns = state.columns;
  sum_columns<W>(
      backend, p.rows(), [=] GOKU_DEVICE(Index u, int c) { return Terms<T>{z(u, c) * lp(u, c)}; },
      [=] GOKU_DEVICE(int c, Sums total) {
        const bool running = columns[c].status == Status::running && columns[c].divisor > 0;
        beta[c] = running ? T(-total.first / columns[c].divisor) : T{0};
      });
  for_cells<W>(backend, p.rows(),
               [=] GOKU_DEVICE(Index u, int c) { p(u, c) = z(u, c) + beta[c] * p(u, c); });
}

/// One step of flexible conjugate gradients; the first starts from x = 0. The energy of the error
/// after a step is estimated as the energy that the step gained. The true value is smaller, as long
/// as each step at least halves the error's energy.
template <class T, int W>
void step_flexible(Backend& backend, const Workspace<T, W>& work, std::size_t depth, bool first,
                   Tolerance tolerance) {
  const CgState<T, W>& state = work.levels[depth];
  const auto r = state.b;
  const auto x = state.x;
  const auto p = state.product.x;
  const auto lp = state.product.y;
  const auto alpha = state.alpha;
  const auto columns = state.columns;
  const auto settled = state.settled;
  const auto inverse_degree = state.product.matrix.inverse_degree;

  precondition(backend, work, depth, first ? p : state.z);
  if (!first) turn_direction(backend, state);
  // Before the first step x is not initialised, so p is read in its place and multiplied by 0.
  const auto before = first ? p : x;
  const T kept = first ? 0 : 1;
  run_product(backend, state.product, r, [=] GOKU_DEVICE(int c, Sums total) {
    if (first) columns[c] = {.energy = settled[c]};
    columns[c].divisor = total.first;
    alpha[c] = T(columns[c].template step<T>(total.first, total.second, tolerance));
  });
  sum_columns<W>(
      backend, p.rows(),
      [=] GOKU_DEVICE(Index u, int c) {
        x(u, c) = kept * before(u, c) + alpha[c] * p(u, c);
        const T next = r(u, c) -= alpha[c] * lp(u, c);
        return Terms<T>{next * next, next * inverse_degree[u] * next};
      },
      [=] GOKU_DEVICE(int c, Sums total) {
        columns[c].judge(tolerance, total.first, total.second, columns[c].gain);
      });
}

template <class T, int W>
void solve_coarse(Backend& backend, const Workspace<T, W>& work, std::size_t depth) {
  const Level& level = work.system.levels[depth];
  const CgState<T, W>& state = work.levels[depth];
  reduce(backend, level.reduction, state.b);
  if (!level.inverse.empty()) {
    apply_inverse(backend, level, state.b, state.x);
  } else {
    for (int step = 0; step < level.cg_steps && level.remaining() > 0; ++step) {
      step_flexible(backend, work, depth, step == 0, {Tolerance::residual, 0});
    }
  }
  substitute_back(backend, level.reduction, state.b, state.x);
}

}  // namespace goku::GOKU_BACKEND
