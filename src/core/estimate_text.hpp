#pragma once

#include <algorithm>
#include <cmath>

namespace goku {

/// How many digits of an estimate to show: down to the first digit of its standard error.
inline int digits_known(double value, double standard_error) {
  if (!(standard_error > 0 && value > 0)) return 7;
  const double digits = std::floor(std::log10(value)) - std::floor(std::log10(standard_error)) + 1;
  return int(std::clamp(digits, 1.0, 7.0));
}

}  // namespace goku
