#pragma once

#include <vector>

#include "linalg/eigen/tridiagonal.hpp"

namespace goku {

/// The tridiagonal matrix of a Lanczos run from a random vector, and what it shows of the spectrum.
class LanczosRecord {
 public:
  /// Appends a step. Steps after the Krylov space has run out are ignored.
  void add(LanczosStep step);

  [[nodiscard]] int steps() const { return static_cast<int>(steps_.size()); }
  [[nodiscard]] bool complete() const { return complete_; }

  /// The extreme Ritz values, which lie inside the spectrum.
  [[nodiscard]] double least() const { return matrix().extreme(Side::below); }
  [[nodiscard]] double most() const { return matrix().extreme(Side::above); }
  /// Whether no eigenvalue lies beyond x, unless the start vector's component along its eigenvector
  /// is below `unlikely`.
  [[nodiscard]] bool rules_out(Side side, double x, double unlikely) const;

  /// Estimates of all n eigenvalues in rising order, from the run's Gauss quadrature. The start
  /// vector must have had all eigenvectors equally.
  [[nodiscard]] std::vector<double> quantiles(Index n) const;

 private:
  [[nodiscard]] Tridiagonal matrix() const { return {steps(), steps_.data()}; }

  std::vector<LanczosStep> steps_;
  double scale_ = 0;
  bool complete_ = false;
};

}  // namespace goku
