#pragma once

#include <vector>

#include "core/types.hpp"

namespace goku {

/// The tridiagonal matrix of a Lanczos run from a random vector, and what it shows of the spectrum.
class LanczosRecord {
 public:
  /// Appends a step. Steps after the Krylov space has run out are ignored.
  void add(double alpha, double beta);

  [[nodiscard]] int steps() const { return static_cast<int>(alpha_.size()); }
  [[nodiscard]] bool complete() const { return complete_; }

  /// The extreme Ritz values, which lie inside the spectrum.
  [[nodiscard]] double least() const;
  [[nodiscard]] double most() const;

  /// Whether no eigenvalue lies beyond x, unless the start vector has under `hidden` of it.
  [[nodiscard]] bool rules_out_below(double x, double hidden) const;
  [[nodiscard]] bool rules_out_above(double x, double hidden) const;

  /// Estimates of all n eigenvalues in rising order, from the run's Gauss quadrature. The start
  /// vector must have had all eigenvectors equally.
  [[nodiscard]] std::vector<double> quantiles(Index n) const;

 private:
  /// The record of most()·I − T.
  [[nodiscard]] LanczosRecord mirrored() const;

  std::vector<double> alpha_;
  std::vector<double> beta_;
  double scale_ = 0;
  bool complete_ = false;
};

}  // namespace goku
