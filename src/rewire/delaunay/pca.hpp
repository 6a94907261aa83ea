#pragma once

#include <vector>

#include "backend/backend.hpp"
#include "goku/graph.hpp"
#include "rewire/delaunay/point.hpp"

namespace goku::cpu {

/// Each row's first two principal components, up to a shift and a scale that all rows share. Equal
/// rows get bit-identical points, and y is 0 if the rows lie on a line.
std::vector<Point> principal_components(Backend& backend, const Features& features, Index rows);

/// The centred features in at most `blocks` blocks of 16 columns, each block row-major. If all the
/// columns that are not constant fit, they are kept, each scaled to the variance 1. Otherwise each
/// column is divided by its range, and the rows are projected on an approximation of their leading
/// principal subspace, in any basis, and scaled to a mean variance of 1. Unused columns hold 0. No
/// block is returned if all rows are equal.
std::vector<std::vector<double>> leading_components(Backend& backend, const Features& features,
                                                    Index rows, Index blocks, Key seed);

}  // namespace goku::cpu
