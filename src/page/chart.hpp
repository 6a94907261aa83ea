#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace goku::page {

/// A quantity's values before and after.
using Samples = std::array<std::vector<double>, 2>;

/// An SVG chart of each sorted list's values against their ranks, on a logarithmic scale. The first
/// `skipped` values of each list are left out.
std::string rank_chart(const Samples& sorted, std::array<std::int64_t, 2> skipped,
                       const std::string& quantity);

/// An SVG histogram of the positive values, in bins of equal width on a logarithmic scale. `items`
/// names what is counted.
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
