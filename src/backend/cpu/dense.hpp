#pragma once

#include "core/types.hpp"

// Dense symmetric matrices in host memory, by Eigen.
namespace goku::dense {

/// Inverts a positive definite matrix in place. False if it is not one.
bool invert(Index n, double* matrix);

/// Writes the eigenvalues, increasing, and with `vectors` replaces row k by the k-th unit
/// eigenvector. False if the iteration fails, as it does on NaN.
bool diagonalize(Index n, double* matrix, double* values, bool vectors = true);

}  // namespace goku::dense
