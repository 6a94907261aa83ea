#pragma once

#include <optional>

#include "linalg/direct/factor.hpp"
#include "linalg/eigen/problem.hpp"

namespace goku::GOKU_BACKEND {

/// The `count` smallest pairs by block Lanczos on L⁺, which takes several times less work than
/// LOBPCG. Returns the number of steps if a count of the eigenvalues proves that none was missed,
/// and otherwise nothing. It fails on clusters of eigenvalues that are larger than its block, and
/// on eigenvalues of very different sizes.
std::optional<int> shift_invert(Backend& backend, const EigenProblem& problem, const Factor& factor,
                                Index count, const PairTable& out);

}  // namespace goku::GOKU_BACKEND
