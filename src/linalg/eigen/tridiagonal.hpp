#pragma once

#include <cmath>

#include "core/types.hpp"

namespace goku {

/// A view of the matrix T of a Lanczos run on a positive semidefinite operator.
struct Tridiagonal {
  int steps;
  const double* diagonal;
  /// beside[k] joins rows k and k + 1; the last is the norm of what T leaves out.
  const double* beside;

  /// Pivot k of the factorisation of x·I − T, from pivot k − 1.
  [[nodiscard]] GOKU_HOST_DEVICE double pivot(int k, double x, double previous) const {
    return x - diagonal[k] - (k > 0 ? beside[k - 1] * (beside[k - 1] / previous) : 0);
  }

  /// By bisection: x is above every eigenvalue exactly when all the pivots are positive.
  [[nodiscard]] GOKU_HOST_DEVICE double largest_eigenvalue() const {
    double low = 0;
    double high = 0;
    for (int k = 0; k < steps; ++k) {
      low = larger(low, diagonal[k]);
      high = larger(high, diagonal[k] + beside[k] + (k > 0 ? beside[k - 1] : 0));
    }
    for (int halving = 0; halving < 56; ++halving) {
      const double middle = (low + high) / 2;
      double d = 1;
      for (int k = 0; k < steps && d > 0; ++k) d = pivot(k, middle, d);
      (d > 0 ? high : low) = middle;
    }
    return high;
  }

  /// Writes the Lanczos polynomials p_0(x) = 1, …, p_{steps−1}(x), which at an eigenvalue are its
  /// eigenvector, and returns 1/p_steps(x).
  GOKU_HOST_DEVICE double polynomials(double x, double* values) const {
    double d = 1;
    values[0] = 1;
    for (int k = 0; k + 1 < steps; ++k) {
      d = pivot(k, x, d);
      values[k + 1] = values[k] * d / beside[k];
    }
    return beside[steps - 1] / (values[steps - 1] * pivot(steps - 1, x, d));
  }
};

}  // namespace goku
