#pragma once

// What LOBPCG knows of each vector of its block, and the rule by which it stops.

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <span>
#include <vector>

#include "core/types.hpp"

namespace goku {

/// LOBPCG's block is made of panels of this many vectors.
inline constexpr int kEigenWidth = 8;

/// The figures of a vector x, whose residual is r = Lx − θMx.
struct Estimate {
  /// The Rayleigh quotient θ.
  double value = 0;
  /// xᵀMx. It falls short of 1 if x had strayed towards the constants or a locked vector.
  double norm_squared = 0;
  /// xᵀDx, the mean degree where x lives. Rounding x adds ε² times this to θ.
  double degree = 0;
  /// rᵀM⁻¹r.
  double residual_squared = 0;
  /// The preconditioner's estimate of rᵀL⁺r, or infinity if there is none yet.
  double energy = kInfinity;
  /// The energy over rᵀM⁻¹r, when the preconditioner last saw this column.
  double energy_ratio = kInfinity;

  /// η² = rᵀL⁺r/θ. Some eigenvalue lies within a relative η of θ, and within about η²/gap if the
  /// other eigenvalues are a relative `gap` away. ‖r‖²/θ is also valid in place of rᵀL⁺r, and is
  /// the smaller of the two where L⁺ magnifies rounding error along much lower pairs.
  [[nodiscard]] GOKU_HOST_DEVICE double eta_squared() const {
    return smaller(energy, residual_squared / value) / value;
  }
  /// A lower bound on the eigenvalue that θ approximates.
  [[nodiscard]] GOKU_HOST_DEVICE double least() const {
    return value * larger(0.0, 1 - std::sqrt(eta_squared()));
  }
};

/// A pair is done when η²/gap is a hundredth of the tolerance, which covers the preconditioner's
/// error in η², and when its residual is within the tolerance times the mean degree. The gap is
/// one that a later vector of the block has shown, up to the least eigenvalue that its η allows.
///
/// Where the whole block lies in one cluster, it shows no gap, and an eigenvalue may hide just
/// below. A random start holds about 1/n of the square of that vector, and no step lessens its
/// share. So it leaves an η² of about tolerance²/n, and the rule asks for a tenth of that.
struct StoppingRule {
  double tolerance;
  double mean_degree;
  Index nodes;

  /// For each of the first `wanted` pairs, its squared error over what the rule allows.
  [[nodiscard]] std::vector<double> shortfalls(std::span<const Estimate> block, int wanted) const {
    std::vector<double> out(wanted, kInfinity);
    if (std::ssize(block) < wanted) return out;
    double shown = 0;
    for (const Estimate& pair : block) shown = larger(shown, pair.least());
    for (int k = 0; k < wanted; ++k) {
      const Estimate& pair = block[k];
      // An η within a hundred times the rounding of x in fp64 cannot be lowered.
      const double rounding = 1e4 * square(DBL_EPSILON) * pair.degree / pair.value;
      const double share = std::clamp(rounding / (0.1 * square(tolerance)), 1 / double(nodes), 1.0);
      const double gap = larger(10 * tolerance * share, 1 - pair.value / shown);
      const double of_value = pair.eta_squared() / (0.01 * tolerance * gap);
      const double of_vector = pair.residual_squared / square(tolerance * mean_degree);
      if (of_value >= 0 && of_vector >= 0) out[k] = larger(of_value, of_vector);
    }
    return out;
  }
};

}  // namespace goku
