#pragma once

#include <cmath>

#include "core/random.hpp"

namespace goku {

/// ln k!, by Stirling's series. std::lgamma writes a global, so threads cannot share it.
GOKU_HOST_DEVICE inline double log_factorial(double k) {
  double product = 1;
  while (k < 16) product *= ++k;
  const double series = (1 - (1 - 2 / (7 * k * k)) / (30 * k * k)) / (12 * k);
  return (k + 0.5) * std::log(k) - k + 0.9189385332046727 + series - std::log(product);
}

/// Draws a Poisson variate from `item`'s random blocks 1 and up. The result is a double, since the
/// mean has no bound.
GOKU_HOST_DEVICE inline double poisson(double mean, Random random, Key item) {
  if (mean < 10) {
    double count = 0;
    double term = std::exp(-mean);
    double left = random.uniform(item, 1) - term;
    while (left > 0 && term > 0) {
      term *= mean / ++count;
      left -= term;
    }
    return count;
  }
  // Hörmann's transformed rejection (1993), with its constants.
  const double b = 0.931 + 2.53 * std::sqrt(mean);
  const double a = -0.059 + 0.02483 * b;
  for (Index block = 1;; ++block) {
    const Bits bits = random.bits(item, block);
    const double u = unit_interval(bits.low) - 0.5;
    const double v = unit_interval(bits.high);
    const double margin = 0.5 - std::abs(u);
    const double count = std::floor((2 * a / margin + b) * u + mean + 0.43);
    if (margin >= 0.07 && v <= 0.9277 - 3.6224 / (b - 2)) return count;
    if (count < 0 || (margin < 0.013 && v > margin)) continue;
    const double height = v * (1.1239 + 1.1328 / (b - 3.4)) / (a / square(margin) + b);
    if (std::log(height) <= count * std::log(mean) - mean - log_factorial(count)) return count;
  }
}

}  // namespace goku
