#pragma once

#include "recommend/columns.hpp"

namespace goku::GOKU_BACKEND {

/// The ridge penalties that are tried: this share of the mean eigenvalue of FᵀF, for the centred
/// inputs F, and each further power of ten up to so many in all.
inline constexpr double kLeastPenalty = 1e-3;
inline constexpr int kPenalties = 6;

/// Each row of `targets` less its prediction by a ridge regression with an intercept, which is
/// fitted to all the other rows. It takes the penalty whose errors have the least sum of squares.
/// Row i of `targets`, whose columns have the mean 0, belongs to row rows[i] of `inputs`.
Columns leave_one_out_errors(Backend& backend, const Columns& inputs, const Buffer<Id>& rows,
                             const Columns& targets);

}  // namespace goku::GOKU_BACKEND
