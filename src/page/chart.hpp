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

/// A round step, of at least 1, that divides `span` into about five.
double round_step(double span);

/// A candidate's gain over no rewiring, and its interval.
struct Gain {
  std::string name;
  double value;
  double low;
  double high;
};

/// SVG of each gain and its interval, in which the one called `best` stands out.
std::string gain_chart(const std::vector<Gain>& gains, const std::string& best);
/// As in "+1.5 (-0.2 to +3.2)".
std::string gain_text(const Gain& gain);

}  // namespace goku::page
