#include <gtest/gtest.h>

#include <cmath>
#include <map>

#include "core/poisson.hpp"

namespace goku {
namespace {

TEST(Poisson, LogFactorialIsTheLibrarys) {
  for (const double k : {0.0, 1.0, 5.0, 15.0, 16.0, 170.0, 1e6}) {
    EXPECT_NEAR(log_factorial(k), std::lgamma(k + 1), 1e-11 * (k + 1));
  }
}

TEST(Poisson, HasThePoissonDistribution) {
  constexpr int kDraws = 200'000;
  for (const double mean : {0.0, 0.3, 9.9, 10.0, 47.5, 3000.0}) {
    std::map<double, double> seen;
    for (Key item = 0; item < kDraws; ++item) ++seen[poisson(mean, {5, Purpose::sparsify}, item)];
    double chi_squared = 0;
    double cells = 0;
    for (int k = 0; k < 4000; ++k) {
      const double expected =
          kDraws * std::exp((k > 0 ? k * std::log(mean) : 0) - mean - std::lgamma(k + 1));
      if (expected < 10) continue;
      chi_squared += square(seen[k] - expected) / expected;
      ++cells;
    }
    EXPECT_LE(chi_squared, cells + 4.5 * std::sqrt(2 * cells)) << mean;
  }
}

}  // namespace

}  // namespace goku
