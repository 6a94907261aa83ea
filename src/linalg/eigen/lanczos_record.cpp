#include "linalg/eigen/lanczos_record.hpp"

#include <algorithm>
#include <cmath>

#include "backend/cpu/dense.hpp"
#include "core/convergence.hpp"

namespace goku {

void LanczosRecord::add(LanczosStep step) {
  if (complete_) return;
  if (!std::isfinite(step.alpha + step.beta)) fail_on_weights("a Lanczos run overflowed");
  steps_.push_back(step);
  scale_ = larger(scale_, step.alpha);
  // A β this small is only rounding error, so the Krylov space is exhausted.
  complete_ = step.beta <= 1e-12 * scale_;
}

bool LanczosRecord::rules_out(Side side, double x, double unlikely) const {
  return int(side) * (x - matrix().extreme(side)) >= 0 &&
         (complete_ || matrix().look(side, x, unlikely) == Beyond::nothing);
}

// Each Ritz value carries a weight, half of which is spread towards each neighbouring Ritz value. A
// converged Ritz value is a true eigenvalue, perhaps repeated, and spreads no more than the weight
// of one eigenvalue.
std::vector<double> LanczosRecord::quantiles(Index n) const {
  const Index k = steps();
  std::vector<double> vectors(k * k);
  std::vector<double> values(k);
  for (Index i = 0; i < k; ++i) {
    vectors[i * k + i] = steps_[i].alpha;
    if (i + 1 < k) vectors[i * k + i + 1] = vectors[(i + 1) * k + i] = steps_[i].beta;
  }
  if (!dense::diagonalize(k, vectors.data(), values.data())) {
    fail_on_weights("a dense eigenproblem did not converge");
  }
  std::vector<double> spectrum(n, values.back());
  const auto weight = [&](Index j) { return square(vectors[j * k]) * double(n); };
  const auto spread = [&](Index j, double gap) {
    const bool converged = steps_.back().beta * std::abs(vectors[j * k + k - 1]) < gap / 100;
    return converged ? smaller(weight(j) / 2, 0.5) : weight(j) / 2;
  };
  Index i = 0;
  double below = 0;
  for (Index j = 0; j + 1 < k; ++j) {
    below += weight(j);
    const double gap = values[j + 1] - values[j];
    const double from = below - spread(j, gap);
    const double to = below + spread(j + 1, gap);
    for (; i < n && double(i) + 0.5 < to; ++i) {
      const double along = double(i) + 0.5 > from ? (double(i) + 0.5 - from) / (to - from) : 0;
      spectrum[i] = values[j] + along * gap;
    }
  }
  return spectrum;
}

}  // namespace goku
