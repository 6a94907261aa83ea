#pragma once

#include "recommend/columns.hpp"

namespace goku::GOKU_BACKEND {

/// The ridge penalties that are tried. The least is kLeastPenalty times the mean eigenvalue of FᵀF,
/// for the centred inputs F. Each further one is ten times larger, up to kPenalties in all.
inline constexpr double kLeastPenalty = 1e-3;
inline constexpr int kPenalties = 6;

/// Each row of `targets` minus its prediction by a ridge regression with an intercept, which is
/// fitted to all the other rows. The penalty is the one whose errors have the least sum of squares.
/// The columns of `targets` have the mean 0, and its row i belongs to row rows[i] of `inputs`.
Columns leave_one_out_errors(Backend& backend, const Columns& inputs, const Buffer<Id>& rows,
                             const Columns& targets);

}  // namespace goku::GOKU_BACKEND
