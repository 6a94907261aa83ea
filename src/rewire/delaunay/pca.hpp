#pragma once

#include <vector>

#include "backend/backend.hpp"
#include "goku/graph.hpp"
#include "rewire/delaunay/point.hpp"

namespace goku::cpu {

/// Each row's first two principal components, up to one shift and scale. Equal rows get the same
/// bits, and y is 0 where the rows lie on a line.
std::vector<Point> principal_components(Backend& backend, const Features& features, Index rows);

/// The centred features in at most `blocks` blocks of 16 columns, each block row-major. If the
/// columns that vary fit, they are kept, each with the variance 1. Otherwise each is divided by its
/// range, and the rows are projected on about their leading principal axes, in any basis, with a
/// mean variance of 1. Spare columns hold 0, and there is no block if all rows are equal.
std::vector<std::vector<double>> leading_components(Backend& backend, const Features& features,
                                                    Index rows, Index blocks, Key seed);

}  // namespace goku::cpu
