#pragma once

#include <cfloat>
#include <cmath>
#include <cstdint>

#include "core/types.hpp"

namespace goku {

/// A row of a Lanczos run's matrix T: the diagonal entry α, and the off-diagonal entry β that joins
/// the row to the next row. The last β is the norm of the residual that T leaves out.
struct LanczosStep {
  double alpha = 0;
  double beta = 0;
};

enum class Side : std::int8_t { below = -1, above = 1 };

/// What a run shows of the eigenvalues beyond some number.
enum class Beyond : std::uint8_t { unknown, nothing, something };

/// A view of T.
struct Tridiagonal {
  int size;
  const LanczosStep* rows;
  Index stride = 1;

  [[nodiscard]] GOKU_HOST_DEVICE double alpha(int k) const { return rows[k * stride].alpha; }
  [[nodiscard]] GOKU_HOST_DEVICE double beta(int k) const {
    return k < 0 ? 0 : rows[k * stride].beta;
  }

  /// Whether the operator has an eigenvalue beyond x. The pivots of x·I − T are all positive
  /// exactly when x is above every Ritz value. They then give the run's polynomial p(x), and any
  /// eigenvalue μ has |c|·|p(μ)| ≤ 1, where c is the start vector's component along μ's
  /// eigenvector. So once p(x) is large enough, no eigenvalue lies beyond x unless its |c| is below
  /// `unlikely`.
  [[nodiscard]] GOKU_HOST_DEVICE Beyond look(Side side, double x, double unlikely) const {
    double pivot = 1;
    double hidden = 1;
    for (int k = 0; k < size; ++k) {
      pivot = int(side) * (x - alpha(k)) - beta(k - 1) * (beta(k - 1) / pivot);
      if (!(pivot > 0)) return Beyond::something;
      hidden *= beta(k) / pivot;
      if (hidden <= unlikely) return Beyond::nothing;
    }
    return Beyond::unknown;
  }

  /// The greatest or the least Ritz value. Laguerre's method starts at Gershgorin's bound, and
  /// converges cubically. The method's G and H are sums over the pivots d, of g = d′/d and of
  /// g² − d″/d.
  [[nodiscard]] GOKU_HOST_DEVICE double extreme(Side side) const {
    const double sign = int(side);
    double x = -kInfinity;
    for (int k = 0; k < size; ++k) {
      x = larger(x, sign * alpha(k) + beta(k - 1) + (k + 1 < size ? beta(k) : 0));
    }
    // A repeated eigenvalue slows the method to a linear rate, which still ends well within this
    // many iterations.
    constexpr int kMostIterations = 200;
    for (int iteration = 0; iteration < kMostIterations; ++iteration) {
      double inverse = 0, g = 0, h = 0, sum_g = 0, sum_h = 0;
      for (int k = 0; k < size; ++k) {
        const double t = beta(k - 1) * (beta(k - 1) * inverse);
        const double pivot = x - sign * alpha(k) - t;
        if (!(pivot > 0)) return sign * x;
        inverse = 1 / pivot;
        h = t * (h - 2 * g * g) * inverse;
        g = (1 + t * g) * inverse;
        sum_g += g;
        sum_h += g * g - h;
      }
      const double fall =
          size / (sum_g + std::sqrt(larger(0.0, (size - 1) * (size * sum_h - sum_g * sum_g))));
      if (!(fall > DBL_EPSILON * std::abs(x))) break;
      x -= fall;
    }
    return sign * x;
  }

  /// Writes the eigenvector of the greatest Ritz value θ, and returns its relative residual. The
  /// recurrence runs from the last entry, the direction in which it is stable.
  GOKU_HOST_DEVICE double leading_vector(double theta, double* y) const {
    double squares = y[size - 1] = 1;
    for (int k = size - 1; k > 0; --k) {
      const double below = k + 1 < size ? beta(k) * y[k + 1] : 0;
      y[k - 1] = ((theta - alpha(k)) * y[k] - below) * (1 / beta(k - 1));
      squares += square(y[k - 1]);
    }
    return beta(size - 1) / (theta * std::sqrt(squares));
  }
};

}  // namespace goku
