#pragma once

#include <complex>
#include <utility>
#include <vector>

namespace goku::page {

using Place = std::complex<double>;

/// Places up to some hundreds of nodes so that their distances match those in hops, with the
/// drawing's longest axis from left to right. The least coordinates are 0.
std::vector<Place> lay_out(int nodes, const std::vector<std::pair<int, int>>& edges);

}  // namespace goku::page
