#pragma once

#include "linalg/eigen/problem.hpp"
#include "linalg/system.hpp"

namespace goku::GOKU_BACKEND {

/// The `count` smallest eigenpairs after the eigenvalue 0, with M-orthonormal vectors. `system` is
/// the graph's System if the caller has set one up, and otherwise null. Returns the iterations
/// taken.
int lobpcg(Backend& backend, const EigenProblem& problem, const System* system, Index count,
           const PairTable& out);

}  // namespace goku::GOKU_BACKEND
