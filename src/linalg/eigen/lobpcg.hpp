#pragma once

#include "linalg/eigen/preconditioner.hpp"

namespace goku::GOKU_BACKEND {

/// The `count` smallest pairs after the constants', M-orthonormal. Returns the iterations taken.
int lobpcg(Backend& backend, const EigenProblem& problem, EigenPreconditioner& preconditioner,
           Index count, const PairTable& out);

}  // namespace goku::GOKU_BACKEND
