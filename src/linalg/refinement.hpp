#pragma once

#include "goku/solver.hpp"
#include "linalg/solver.hpp"

namespace goku::GOKU_BACKEND {

struct Solved {
  /// Row-major, as b is.
  Buffer<double> x;
  int iterations = 0;
  /// The largest ‖b − Lx‖₂/‖b‖₂.
  double residual = 0;
};

/// L⁺b for a caller's b, until the true relative residual reaches the tolerance, or the floor that
/// the rounding of x sets. Throws InputError if b has no solution, which means that on some
/// component |Σb| is above `slack` times Σ|b|.
///
/// `ground` is a node or kNone. The ground has x = 0, and absorbs the sum of b over its component.
/// The ground's own row of b must be 0, and is no part of the residual.
Solved solve_checked(Backend& backend, const System& system, const MatrixView& b,
                     const SolveOptions& options, double slack, Index ground = kNone);

}  // namespace goku::GOKU_BACKEND
