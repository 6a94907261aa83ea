#pragma once

// Turns the brackets of a small Laplacian's eigenvalues into eigenpairs, and checks them. Every
// comparison in a check is written so that a NaN fails it.

#include <cmath>
#include <cstdint>

#include "core/random.hpp"
#include "linalg/eigen/small_sparse/brackets.hpp"

namespace goku::GOKU_BACKEND::small_sparse {

struct InverseIteration : Brackets {
  /// The unit vector of the eigenvalue 0.
  double* null_vector;
  /// A panel of unit vectors x, with their Rayleigh quotients θ and their residuals ‖Ax − θx‖.
  double* vectors;
  double* values;
  double* residuals;
  /// A panel for refine().
  double* corrections;
  /// Two numbers for each lane, which any step may overwrite.
  double* first;
  double* second;

  GOKU_DEVICE InverseIteration(unsigned char* memory, int nodes, int edge_count, int wanted)
      : Brackets(memory, nodes, edge_count, wanted) {
    take(memory, null_vector, n);
    take(memory, vectors, Index{n} * width);
    take(memory, values, width);
    take(memory, residuals, width);
    take(memory, first, width);
    take(memory, second, width);
    take(memory, corrections, Index{n} * width);
  }

  /// Follows narrow(), and returns whether it found the `count` smallest pairs after the 0, each
  /// value to the relative tolerance. The values increase, except by rounding within a repeated
  /// one.
  [[nodiscard]] GOKU_DEVICE bool finish(const Team& team, double tolerance,
                                        std::uint32_t seed) const {
    constexpr int kPlainRounds = 2;
    constexpr int kMostRounds = 7;
    for (Id u = 0; u < n; ++u) {
      const std::uint32_t own = seed + std::uint32_t(u * (kMostBisectedPairs + 1));
      team.lanes(width, [&](int j) { row(vectors, u)[j] = std::int32_t(scramble(own + j)); });
    }
    team.each(count, [&](int j) { values[j] = square((low[j] + high[j]) / 2); });
    for (int round = 0; round < kMostRounds; ++round) {
      if (round < kPlainRounds) {
        // The first round's shifts are only near their eigenvalues, so it takes two steps. The next
        // round's shifts almost equal the eigenvalues.
        iterate(team, round == 0 ? 2 : 1);
      } else {
        refine(team);
      }
      normalize(team);
      orthogonalize(team);
      measure(team);
      if (team.sum(count, [&](int j) { return is_good(j, tolerance) ? 0 : 1; }) == 0)
        return none_is_missed(team, tolerance);
    }
    return false;
  }

 private:
  /// The most that the product of two vectors may differ from 0, or a squared norm from 1.
  static constexpr double kSkew = 1e-10;

  [[nodiscard]] GOKU_DEVICE double bracketed_value(int j) const {
    return smaller(larger(values[j], square(low[j])), square(high[j]));
  }

  /// Steps of x ← (A − σI)⁻¹x. A repeated eigenvalue's shift keeps its distance, so that rounding
  /// favours no direction of the eigenspace. The spare lanes idle at a harmless shift.
  GOKU_DEVICE void iterate(const Team& team, int steps) const {
    team.each(width, [&](int j) {
      shift[j] = j >= count       ? -1
                 : is_resolved(j) ? square(low[j]) - resolution(j)
                                  : bracketed_value(j);
    });
    factor(team);
    for (int step = 0; step < steps; ++step) solve(team, vectors);
  }

  /// The same step as x ← x − (A − σI)⁻¹(Ax − θx). Where a part of a symmetric graph shares an
  /// eigenvalue with the whole, a shift at a distance δ gives a pivot of δ and an error of ε/δ,
  /// which limits the plain step to half the digits. In this form the error only slows the
  /// convergence.
  GOKU_DEVICE void refine(const Team& team) const {
    team.each(width,
              [&](int j) { shift[j] = j < count ? bracketed_value(j) - 1e-6 * high[j] : -1; });
    factor(team);
    multiply(team, vectors, corrections);
    for (Id u = 0; u < n; ++u) {
      team.lanes(width, [&](int j) { row(corrections, u)[j] -= values[j] * row(vectors, u)[j]; });
    }
    solve(team, corrections);
    for (Id u = 0; u < n; ++u) {
      team.lanes(width, [&](int j) { row(vectors, u)[j] -= row(corrections, u)[j]; });
    }
  }

  /// Takes the null vector out of each vector, and scales it to unit length.
  GOKU_DEVICE void normalize(const Team& team) const {
    team.lanes(width, [&](int j) { first[j] = second[j] = 0; });
    for (Id u = 0; u < n; ++u) {
      const double null = null_vector[u];
      team.lanes(width, [&](int j) {
        const double x = row(vectors, u)[j];
        first[j] += null * x;
        second[j] += x * x;
      });
    }
    team.lanes(width, [&](int j) { second[j] = 1 / std::sqrt(second[j] - square(first[j])); });
    for (Id u = 0; u < n; ++u) {
      const double null = null_vector[u];
      team.lanes(width, [&](int j) {
        row(vectors, u)[j] = (row(vectors, u)[j] - null * first[j]) * second[j];
      });
    }
  }

  [[nodiscard]] GOKU_DEVICE double term(Id u, int i, int j) const {
    return row(vectors, u)[i] * row(vectors, u)[j];
  }

  /// Gram–Schmidt, among eigenvalues so close that rounding would leave their vectors not
  /// orthogonal.
  GOKU_DEVICE void orthogonalize(const Team& team) const {
    for (int j = 1, begin = 0; j < count; ++j) {
      while (begin < j && kSkew * (square(low[j]) - square(high[begin])) > kRounding) ++begin;
      if (begin == j) continue;
      for (int i = begin; i < j; ++i) {
        const double along = team.sum(n, [&](Id u) { return term(u, i, j); });
        team.each(n, [&](Id u) { row(vectors, u)[j] -= along * row(vectors, u)[i]; });
      }
      const double scale = 1 / std::sqrt(team.sum(n, [&](Id u) { return term(u, j, j); }));
      team.each(n, [&](Id u) { row(vectors, u)[j] *= scale; });
    }
  }

  /// Sets the values and the residuals, and leaves the squared norms in `first`. The product
  /// overwrites the factor's pivots.
  GOKU_DEVICE void measure(const Team& team) const {
    multiply(team, vectors, pivots);
    team.lanes(width, [&](int j) { values[j] = residuals[j] = first[j] = 0; });
    for (Id u = 0; u < n; ++u) {
      team.lanes(width, [&](int j) {
        const double x = row(vectors, u)[j];
        values[j] += x * row(pivots, u)[j];
        first[j] += x * x;
      });
    }
    for (Id u = 0; u < n; ++u) {
      team.lanes(width, [&](int j) {
        residuals[j] += square(row(pivots, u)[j] - values[j] * row(vectors, u)[j]);
      });
    }
    team.lanes(width, [&](int j) { residuals[j] = std::sqrt(residuals[j]); });
  }

  /// Whether pair j is nearly as good as a dense solver's, and is orthogonal to those before it.
  /// Orthonormal vectors have as many eigenvalues within the norm of all their residuals, so the
  /// first test proves each value to a quarter of the tolerance with no appeal to a gap.
  [[nodiscard]] GOKU_DEVICE bool is_good(int j, double tolerance) const {
    const double spread = 4 * std::sqrt(double(count));
    if (!(spread * (residuals[j] + kRounding) <= tolerance * values[j] &&
          residuals[j] <= 1e-11 * values[j] + 100 * kRounding && std::abs(first[j] - 1) <= kSkew))
      return false;
    if (j > 0 && !(values[j - 1] <= values[j] + 2 * resolution(j))) return false;
    for (int i = 0; i < j; ++i) {
      // The product of two vectors is at most the sum of their residuals over their values' gap.
      if (residuals[i] + residuals[j] + kRounding <= kSkew * (values[j] - values[i])) continue;
      double product = 0;
      for (Id u = 0; u < n; ++u) product += term(u, i, j);
      if (!(std::abs(product) <= kSkew)) return false;
    }
    return true;
  }

  /// The brackets came from factors that may have been unstable, so this function counts the
  /// eigenvalues again, with a bound on the error. A shift proves the values if it is no more than
  /// half the tolerance under the last value, and has only the 0 and found eigenvalues below it. A
  /// proof from any lane is enough. The first lane tries just under the last value, which suits a
  /// cluster that continues past that value, and the other lanes try above it.
  [[nodiscard]] GOKU_DEVICE bool none_is_missed(const Team& team, double tolerance) const {
    team.each(width, [&](int j) {
      shift[j] = values[count - 1] * (1 + (j == 0 ? -tolerance / 2 : 1e-2 / square(square(j))));
    });
    factor(team);
    backward_errors(team, second);
    const auto proves = [&](int j) {
      // The count holds for every eigenvalue below this.
      const double counted = shift[j] - second[j];
      int known = 1;
      for (int i = 0; i < count; ++i) known += values[i] * (1 + tolerance / 4) < counted ? 1 : 0;
      return counted >= values[count - 1] * (1 - 0.75 * tolerance) && negatives[j] == known;
    };
    return team.sum(width, [&](int j) { return proves(j) ? 1 : 0; }) > 0;
  }
};

}  // namespace goku::GOKU_BACKEND::small_sparse
