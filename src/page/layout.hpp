#pragma once

#include <complex>
#include <utility>
#include <vector>

namespace goku::page {

using Place = std::complex<double>;

/// Places for some hundreds of nodes, as far apart as they are in hops, with the longest way from
/// left to right. The least coordinates are 0.
std::vector<Place> lay_out(int nodes, const std::vector<std::pair<int, int>>& edges);

}  // namespace goku::page
