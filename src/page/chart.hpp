#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace goku::page {

/// A quantity's values before and after.
using Samples = std::array<std::vector<double>, 2>;

/// SVG of each increasing list against its rank, on a logarithmic scale, less its first `skipped`.
std::string rank_chart(const Samples& sorted, std::array<std::int64_t, 2> skipped,
                       const std::string& quantity);

/// SVG of how many `items` have each positive value, in bins of one logarithmic width.
std::string histogram(const Samples& values, const std::string& quantity, const std::string& items);

}  // namespace goku::page
