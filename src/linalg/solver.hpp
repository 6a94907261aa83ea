#pragma once

#include <cstdint>
#include <memory>

#include "goku/error.hpp"
#include "linalg/multigrid/hierarchy.hpp"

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

/// Solves Lx = b for W columns at once, each with its own scalars and its own end.
/// Fill b(), call solve(), which uses b() up, and read x(). Each column of b must
/// sum to 0 on every component, and x comes with an arbitrary constant on each.
template <class T, int W>
class PanelSolver {
 public:
  /// The hierarchy must outlive the solver.
  PanelSolver(Backend& backend, const Hierarchy& hierarchy);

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
  /// The last serves where memory is short.
  std::shared_ptr<const Factor> factor_;
  std::shared_ptr<Workspace<T, W>> work_;
  std::shared_ptr<PanelSolver<double, 1>> single_;
};

/// Calls attempt(T{}) with T = float where the weights allow, and with double if that fails.
template <class Attempt>
auto in_fastest_precision(const Hierarchy& hierarchy, const Attempt& attempt) {
  if (hierarchy.suits_fp32 && !hierarchy.factor) {
    try {
      return attempt(float{});
    } catch (const ConvergenceError&) {  // NOLINT(bugprone-empty-catch): fp64 follows.
    }
  }
  return attempt(double{});
}

}  // namespace goku::GOKU_BACKEND
