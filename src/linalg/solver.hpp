#pragma once

#include <cstdint>
#include <memory>

#include "goku/error.hpp"
#include "linalg/system.hpp"

namespace goku::GOKU_BACKEND {

/// When a column is done.
struct Tolerance {
  enum Measure : std::uint8_t {
    /// The estimate of ‖x − x*‖_L/‖x*‖_L. It does not change with the scale of the weights.
    energy,
    /// ‖b − Lx‖₂ as the iteration tracks it, not relative to anything.
    residual,
  };
  Measure measure;
  double value;
  /// A solve ends after this many steps, done or not.
  int most_steps = INT32_MAX;

  bool operator==(const Tolerance&) const = default;
};

/// A solver's panel, indexed by the graph's own node numbers.
template <class T, int W>
struct NodePanel {
  Panel<T, W> panel;
  Buffer<Id> position;

  GOKU_DEVICE T& operator()(Index node, int column) const { return panel(position[node], column); }
};

template <class T, int W>
struct Workspace;

/// Solves Lx = b for W columns at once. Each column has its own step sizes and stops on its own.
/// Fill b(), call solve(), which overwrites b(), and read x(). Each column of b must sum to 0 on
/// every component, and x is determined only up to a constant on each component.
template <class T, int W>
class PanelSolver {
 public:
  /// The system must outlive the solver.
  PanelSolver(Backend& backend, const System& system);

  [[nodiscard]] NodePanel<T, W> b() const { return b_; }
  [[nodiscard]] NodePanel<T, W> x() const { return x_; }

  /// Returns the slowest column's iterations. Throws ConvergenceError.
  int solve(Tolerance tolerance);
  /// In place of solve(): x ≈ L⁺b by one application of the preconditioner.
  void approximate();

 private:
  Backend& backend_;
  NodePanel<T, W> b_;
  NodePanel<T, W> x_;
  std::shared_ptr<const Factor> factor_;
  /// The vectors of conjugate gradients on each level, where there is no factor.
  std::shared_ptr<Workspace<T, W>> work_;
  /// Where memory is too short for W columns, this solver takes them one at a time.
  std::shared_ptr<PanelSolver<double, 1>> single_;
};

/// Calls attempt(T{}) with T = float where the weights allow, and with double if that fails.
template <class Attempt>
auto in_fastest_precision(Backend& backend, const System& system, const Attempt& attempt) {
  if (system.suits_fp32 && !system.factor) {
    try {
      return attempt(float{});
    } catch (const ConvergenceError&) {
      backend.solves.note_fallback("fp64, since fp32 did not converge");
    }
  }
  return attempt(double{});
}

/// Sets the solver's b to r times scale(column), after subtracting each component's mean from r.
/// That mean is only rounding error, but it can be most of a small residual, and it makes conjugate
/// gradients diverge.
template <class T, int W, class Scale>
void set_b(Backend& backend, const Components& components, const Panel<double, W>& r,
           const Scale& scale, const PanelSolver<T, W>& solver) {
  const auto mean =
      mean_by_component<W>(backend, components, [=] GOKU_DEVICE(Id u, int c) { return r(u, c); });
  const auto b = solver.b();
  const auto of = components.of;
  for_cells<W>(backend, r.rows(), [=] GOKU_DEVICE(Index u, int c) {
    b(u, c) = T((r(u, c) - mean(of[u], c)) * scale(c));
  });
}

/// Solves Lx = r, to a relative error in energy.
template <int W>
void solve_in_energy(Backend& backend, const System& system, PanelSolver<double, W>& solver,
                     const Panel<double, W>& r, double tolerance, const Panel<double, W>& x) {
  set_b(backend, system.components, r, [] GOKU_DEVICE(int) { return 1.0; }, solver);
  solver.solve({Tolerance::energy, tolerance});
  const auto found = solver.x();
  for_cells<W>(backend, r.rows(), [=] GOKU_DEVICE(Index u, int c) { x(u, c) = found(u, c); });
}

}  // namespace goku::GOKU_BACKEND
