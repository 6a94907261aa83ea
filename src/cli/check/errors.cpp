#include "cli/check/errors.hpp"

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "goku/error.hpp"

namespace goku::cli::checks {
namespace {

/// |found − expected|/|scale(expected)| for each number.
template <class Scale>
Numbers departures(const Numbers& found, const Numbers& expected, const Scale& scale) {
  require(found.size() == expected.size(),
          text("there are ", found.size(), " numbers, not ", expected.size()));
  Numbers out(found.size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (found[i] != expected[i]) out[i] = std::abs((found[i] - expected[i]) / scale(expected[i]));
  }
  return out;
}

}  // namespace

void require(bool holds, const std::string& complaint) {
  if (!holds) throw Error(complaint);
}

double worst(const Numbers& errors) {
  double most = 0;
  for (const double error : errors) {
    if (std::isnan(error)) return error;
    most = std::max(most, error);
  }
  return most;
}

double relative_error(const Numbers& found, const Numbers& expected) {
  return worst(departures(found, expected, [](double own) { return own; }));
}

double rms_error(const Numbers& found, const Numbers& expected) {
  double total = 0;
  for (const double error : departures(found, expected, [](double own) { return own; })) {
    total += error * error;
  }
  return std::sqrt(total / double(expected.size()));
}

double scaled_error(const Numbers& found, const Numbers& expected) {
  double largest = 0;
  for (const double value : expected) largest = std::max(largest, std::abs(value));
  return worst(departures(found, expected, [=](double) { return largest; }));
}

double graph_error(const Graph& found, const Graph& expected) {
  require(found.nodes == expected.nodes && found.sources == expected.sources &&
              found.targets == expected.targets && found.origins == expected.origins,
          "the edges are not the expected ones");
  return relative_error(found.weights, expected.weights);
}

}  // namespace goku::cli::checks
