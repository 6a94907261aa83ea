#pragma once

// Conjugate gradients with Jacobi's preconditioner, on a graph whose spectral gap is not known.
// The energy bᵀL⁺b is bounded from both sides instead. For the iterate x and its residual r,
//
//   bᵀL⁺b = bᵀx + rᵀL⁺r,
//
// so bᵀx is a lower bound. By Thomson's principle rᵀL⁺r is at most the energy of any flow that
// carries r, and the flow over a spanning forest gives the upper bound.

#include <optional>

#include "linalg/solver.hpp"

namespace goku::GOKU_BACKEND {

/// How many columns a bounded solve takes at once.
inline constexpr int kProbeWidth = 4;
using ProbePanel = Panel<float, kProbeWidth>;

/// How closely a panel's energy is wanted, summed over its columns, as shares of that sum.
struct EnergyError {
  /// The error that is predicted from the iteration's own progress.
  double expected;
  /// The distance between the lower and the upper bound.
  double proven;
};

struct BoundedSolution {
  NodePanel<float, kProbeWidth> x;
  /// The upper bound less the lower one, summed over the columns.
  double slack;
};

/// Solves Lx = b for a system that has a forest. It gives up, and returns nothing, where multigrid
/// would be quicker.
std::optional<BoundedSolution> solve_bounded(Backend& backend, const System& system,
                                             const ProbePanel& b, EnergyError error);

}  // namespace goku::GOKU_BACKEND
