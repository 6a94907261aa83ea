#pragma once

#include <vector>

#include "backend/backend.hpp"
#include "goku/graph.hpp"
#include "rewire/delaunay/point.hpp"

namespace goku::cpu {

/// Each row's first two principal components, up to one shift and scale. Equal rows get the same
/// bits, and y is 0 where the rows lie on a line.
std::vector<Point> principal_components(Backend& backend, const Features& features, Index rows);

}  // namespace goku::cpu
