#pragma once

#include "analysis/encodings/walk_matrix.hpp"
#include "goku/encodings.hpp"

namespace goku::GOKU_BACKEND {

/// The fields of BasicReturnProbabilities, in the backend's memory.
struct WalkReturns {
  Buffer<double> values;
  bool exact = true;
};

/// Throws InputError where exact values would take quadratic time and the options give no error.
WalkReturns walk_returns(Backend& backend, const WalkMatrix& matrix,
                         const RandomWalkOptions& options);

}  // namespace goku::GOKU_BACKEND
