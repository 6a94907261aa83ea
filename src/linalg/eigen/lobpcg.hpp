#pragma once

#include "linalg/eigen/problem.hpp"
#include "linalg/system.hpp"

namespace goku::GOKU_BACKEND {

/// The `count` smallest pairs after the constants', M-orthonormal. `system` is the graph's, if the
/// caller has set one up. Returns the iterations taken.
int lobpcg(Backend& backend, const EigenProblem& problem, const System* system, Index count,
           const PairTable& out);

}  // namespace goku::GOKU_BACKEND
