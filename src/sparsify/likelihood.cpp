#include "sparsify/likelihood.hpp"

#include <cmath>

#include "sparsify/uss.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// The number of samples q that gives `distinct` different edges in expectation. Σ 1 − (1 − p)^q is
/// concave in q, so Newton's method approaches the root from below.
double samples_for(Backend& backend, const Buffer<double>& rate, double distinct) {
  double q = 0;
  double step = 1;
  while (step > 1e-12 * q) {
    const Sums at = sums(backend, rate.size(), [=] GOKU_DEVICE(Index e) {
      return Sums{-std::expm1(-q * rate[e]), rate[e] * std::exp(-q * rate[e])};
    });
    step = (distinct - at.first) / at.second;
    q += step;
  }
  return q;
}

}  // namespace

Likelihood likelihood(Backend& backend, const Edges& observed, const Edges& latent,
                      const LikelihoodOptions& options) {
  const Index m = latent.count();
  const auto kept = tabulate<std::uint8_t>(
      backend, m, [=] GOKU_DEVICE(Index e) { return observed.has(latent.u[e], latent.v[e]); });
  const Index shared = backend.select(kept).size();
  // (1 − p)^q = exp(−q·rate).
  const auto rate =
      uss_probabilities(backend, latent, find_components(backend, latent), options.seed);
  for_each(backend, m, [=] GOKU_DEVICE(Index e) { rate[e] = -std::log1p(-rate[e]); });
  const double q = options.samples ? *options.samples
                   : shared > 1    ? samples_for(backend, rate, double(shared) - 0.5)
                                   : 1;
  if (shared < observed.count()) return {-kInfinity, q, {}};
  return {sum(backend, m,
              [=] GOKU_DEVICE(Index e) {
                return kept[e] != 0 ? std::log(-std::expm1(-q * rate[e])) : -q * rate[e];
              }),
          q,
          {}};
}

}  // namespace goku::GOKU_BACKEND
