#include "tests/support/compare.hpp"

#include <algorithm>
#include <cmath>

#include "core/types.hpp"

namespace goku::test {

using testing::AssertionFailure;
using testing::AssertionResult;
using testing::AssertionSuccess;

AssertionResult near(const std::vector<double>& actual, const std::vector<double>& expected,
                     double relative, double absolute) {
  if (actual.size() != expected.size()) {
    return AssertionFailure() << actual.size() << " items, not " << expected.size();
  }
  for (std::size_t i = 0; i < actual.size(); ++i) {
    const double allowed = absolute + relative * std::abs(expected[i]);
    const bool close = std::isfinite(allowed) && std::abs(actual[i] - expected[i]) <= allowed;
    if (!close && actual[i] != expected[i]) {
      return AssertionFailure() << "item " << i << " is " << actual[i] << ", not " << expected[i];
    }
  }
  return AssertionSuccess();
}

AssertionResult near(double actual, double expected, double relative) {
  return near(std::vector{actual}, std::vector{expected}, relative);
}

AssertionResult same_graph(const Graph& actual, const Graph& expected, double relative) {
  if (actual.nodes != expected.nodes || actual.edges() != expected.edges()) {
    return AssertionFailure() << actual.nodes << " nodes and " << actual.edges() << " edges, not "
                              << expected.nodes << " and " << expected.edges();
  }
  for (Index e = 0; e < actual.edges(); ++e) {
    if (actual.sources[e] != expected.sources[e] || actual.targets.at(e) != expected.targets[e]) {
      return AssertionFailure() << "edge " << e << " is " << actual.sources[e] << '-'
                                << actual.targets[e] << ", not " << expected.sources[e] << '-'
                                << expected.targets[e];
    }
  }
  if (actual.origins != expected.origins) return AssertionFailure() << "the origins differ";
  return near(actual.weights, expected.weights, relative) << " among the weights";
}

double rms_relative_error(const std::vector<double>& actual, const std::vector<double>& expected) {
  if (actual.size() != expected.size()) return NAN;
  double squares = 0;
  for (std::size_t i = 0; i < actual.size(); ++i) squares += square(actual[i] / expected[i] - 1);
  return actual.empty() ? 0 : std::sqrt(squares / double(actual.size()));
}

}  // namespace goku::test
