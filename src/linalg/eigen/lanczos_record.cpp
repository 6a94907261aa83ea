#include "linalg/eigen/lanczos_record.hpp"

#include <algorithm>
#include <cmath>

#include "backend/cpu/dense.hpp"
#include "core/convergence.hpp"
#include "linalg/eigen/tridiagonal.hpp"

namespace goku {

void LanczosRecord::add(double alpha, double beta) {
  if (complete_) return;
  if (!std::isfinite(alpha + beta)) fail_on_weights("a Lanczos run overflowed");
  alpha_.push_back(alpha);
  beta_.push_back(beta);
  scale_ = larger(scale_, alpha);
  complete_ = beta <= 1e-12 * scale_;
}

double LanczosRecord::most() const {
  return Tridiagonal{steps(), alpha_.data(), beta_.data()}.largest_eigenvalue();
}

double LanczosRecord::least() const { return most() - mirrored().most(); }

LanczosRecord LanczosRecord::mirrored() const {
  LanczosRecord out = *this;
  const double top = most();
  for (double& alpha : out.alpha_) alpha = top - alpha;
  return out;
}

// For an eigenvalue μ, |the start's component along it|·p_k(μ) ≤ 1, and p_k grows beyond T's
// spectrum.
bool LanczosRecord::rules_out_above(double x, double hidden) const {
  if (complete_) return x >= most();
  std::vector<double> polynomials(steps());
  const Tridiagonal t{steps(), alpha_.data(), beta_.data()};
  return x > most() && t.polynomials(x, polynomials.data()) <= hidden;
}

bool LanczosRecord::rules_out_below(double x, double hidden) const {
  return complete_ ? x <= least() : mirrored().rules_out_above(most() - x, hidden);
}

// Each Ritz value carries a weight, half of which is spread towards either neighbour. One that has
// converged is a true eigenvalue, maybe repeated, and spreads no more than one eigenvalue's worth.
std::vector<double> LanczosRecord::quantiles(Index n) const {
  const Index k = steps();
  std::vector<double> vectors(k * k);
  std::vector<double> values(k);
  for (Index i = 0; i < k; ++i) {
    vectors[i * k + i] = alpha_[i];
    if (i + 1 < k) vectors[i * k + i + 1] = vectors[(i + 1) * k + i] = beta_[i];
  }
  if (!dense::diagonalize(k, vectors.data(), values.data())) {
    fail_on_weights("a dense eigenproblem did not converge");
  }
  std::vector<double> spectrum(n, values.back());
  const auto weight = [&](Index j) { return square(vectors[j * k]) * double(n); };
  const auto spread = [&](Index j, double gap) {
    const bool converged = beta_.back() * std::abs(vectors[j * k + k - 1]) < gap / 100;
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
