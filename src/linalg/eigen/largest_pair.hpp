#pragma once

#include <functional>
#include <vector>

namespace goku {

struct Eigenpair {
  double value;
  std::vector<double> vector;
};

/// The greatest eigenvalue of the symmetric map y = product(x) in host memory, by Spectra's
/// restarted Lanczos method. Its thresholds are absolute, so that value must not be far from 1.
/// `start` has at least two entries.
Eigenpair largest_pair(const std::function<void(const double* x, double* y)>& product,
                       const std::vector<double>& start, double tolerance);

}  // namespace goku
