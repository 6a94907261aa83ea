#pragma once

// The state of conjugate gradients on a panel. The scalars stay on the device.

#include <cfloat>
#include <cstdint>

#include "linalg/solver.hpp"

namespace goku::GOKU_BACKEND {

enum class Status : std::uint8_t { running, converged, broken };

struct Column {
  /// rᵀz for Jacobi, and pᵀLp for the flexible method: what the next β is divided by.
  double divisor = 0;
  /// ‖x‖²_L so far, the eliminated nodes' part included, and what the last step added to it.
  double energy = 0;
  double gain = 0;
  int iterations = 0;
  Status status = Status::running;

  /// The step length that minimises the error along p, or 0 once the column is done. The length is
  /// also 0 where r is only rounding error. Such an r need not sum to 0, so p is nearly a constant,
  /// and a step would magnify that constant until x lost its digits. A caller who asks for a
  /// residual checks the residual afterwards.
  template <class T>
  GOKU_DEVICE double step(double p_lp, double p_r, Tolerance tolerance) {
    if (status != Status::running) return 0;
    constexpr bool kIsFp32 = sizeof(T) == sizeof(float);
    const double size = larger(p_r, -p_r);
    // A gain under 100·ε² times the energy is rounding error. So is a step that is too long: the
    // limit is above any step that a useful preconditioner needs, and low enough to leave x some
    // digits.
    if (size <= (kIsFp32 ? 1e-12 : 1e-29) * energy || size >= (kIsFp32 ? 1e4 : 1e12) * p_lp) {
      if (tolerance.measure == Tolerance::residual) status = Status::converged;
      if (size > DBL_MAX) status = Status::broken;
      gain = 0;
      return 0;
    }
    const double alpha = p_r / p_lp;
    gain = alpha * p_r;
    energy += gain;
    ++iterations;
    return alpha;
  }

  /// Decides whether the column is done. `estimate` estimates ‖x − x*‖²_L, which is at least
  /// rᵀD⁻¹r/2. This lower bound keeps a stalled iteration, whose steps gain little, from passing as
  /// converged.
  GOKU_DEVICE void judge(Tolerance tolerance, double residual_squared, double r_dr,
                         double estimate) {
    if (status != Status::running) return;
    const double error = larger(estimate, r_dr / 2);
    if (!(residual_squared <= DBL_MAX && energy <= DBL_MAX)) {
      status = Status::broken;
    } else if (tolerance.measure == Tolerance::energy
                   ? error <= square(tolerance.value) * energy
                   : residual_squared <= square(tolerance.value)) {
      status = Status::converged;
    }
  }
};

/// One level's vectors. The iteration's own vectors cover only the rows that elimination leaves.
template <class T, int W>
struct CgState {
  /// The iteration turns b into the residual r.
  Panel<T, W> b;
  Panel<T, W> x;
  /// The direction p is product.x, and Lp is product.y.
  Product<T, W> product;
  /// The preconditioned residual, and the cycle's working vector.
  Panel<T, W> z;
  Panel<T, W> smoothed;
  Buffer<T> alpha;
  Buffer<T> beta;
  Buffer<Column> columns;
  /// The part of the energy that belongs to the eliminated nodes. It is counted on the first level
  /// only.
  Buffer<double> settled;

  CgState(Backend& backend, const System& system, const Level& level)
      : b(allocate_panel<T, W>(backend, level.nodes())),
        x(allocate_panel<T, W>(backend, level.nodes() + 1)),
        product(backend, level.laplacian.as<T>(), !system.has_weak_cuts),
        z(allocate_panel<T, W>(backend,
                               system.jacobi_gap == 0 && !system.forest ? level.remaining() : 0)),
        smoothed(allocate_panel<T, W>(backend, level.coarse_row.size())),
        alpha(allocate<T>(backend, W)),
        beta(allocate<T>(backend, W)),
        columns(allocate<Column>(backend, W)),
        settled(filled(backend, W, 0.0)) {
    product.matrix.is_scattered = system.path() == SolverPath::jacobi;
    fill(backend, x.cells.slice(level.nodes() * W, W), T{0});
  }
};

}  // namespace goku::GOKU_BACKEND
