#include "tests/support/promises.hpp"

#include <algorithm>
#include <cmath>

#include "reference/graph.hpp"
#include "tests/support/compare.hpp"

namespace goku::test {
namespace {

using reference::Network;
using testing::AssertionFailure;
using testing::AssertionResult;
using testing::AssertionSuccess;

std::vector<double> weight_by_component(const Network& graph,
                                        const reference::Components& components) {
  const auto label = reference::component_labels(components, graph.nodes);
  std::vector<double> total(components.size());
  for (const auto& [ends, edge] : graph.edges) total[label[ends.first]] += edge.w;
  return total;
}

}  // namespace

AssertionResult keeps_promises(const GraphView& input, const Rewired& output, Index edges) {
  if (output.graph.edges() != edges) {
    return AssertionFailure() << output.graph.edges() << " edges, not " << edges;
  }
  const Network before = reference::read(input);
  // Reading refuses NaN, drops loops and zeros, merges repeats and sorts.
  Network after = reference::read(output.graph.view());
  for (auto& [ends, edge] : after.edges) {
    edge.origin = before.edges.contains(ends) ? before.edges.at(ends).origin : kNone;
  }
  if (auto same = same_graph(output.graph, reference::write(after)); !same) {
    return same << ", against the output's canonical form";
  }
  const auto components = reference::find_components(before);
  if (reference::find_components(after) != components) {
    return AssertionFailure() << "the components have changed";
  }
  if (auto same = near(weight_by_component(after, components),
                       weight_by_component(before, components), 1e-10);
      !same) {
    return same << " among the components' weights";
  }

  const RewireReport& report = output.report;
  const Index added = std::ranges::count(output.graph.origins, kNone);
  if (report.edges_before != std::ssize(before.edges) ||
      report.components != std::ssize(components) || report.added != added ||
      report.removed != std::ssize(before.edges) - (edges - added)) {
    return AssertionFailure() << "the report miscounts";
  }
  if (report.unchanged) return same_graph(output.graph, reference::write(before));
  return AssertionSuccess();
}

AssertionResult is_spread(const GraphView& input, const GraphView& output, Index reported) {
  const auto before = reference::neighbour_counts(reference::read(input));
  const auto after = reference::neighbour_counts(reference::read(output));
  Index largest = 0;
  for (std::size_t u = 0; u < before.size(); ++u) {
    const auto gain = Index(after[u] - before[u]);
    if (gain > std::max<Index>(4, Index(before[u]))) {
      return AssertionFailure() << "node " << u << " went from " << before[u] << " to " << after[u];
    }
    largest = std::max(largest, gain);
  }
  if (largest != reported) return AssertionFailure() << largest << " is reported as " << reported;
  return AssertionSuccess();
}

AssertionResult is_guide(const GraphView& graph, const std::vector<double>& f,
                         const std::vector<std::vector<double>>& spectra) {
  if (std::ssize(f) != graph.nodes) return AssertionFailure() << f.size() << " values";
  const Network network = reference::read(graph);
  const auto components = reference::find_components(network);
  const auto label = reference::component_labels(components, network.nodes);
  std::vector<double> energy(components.size());
  for (const auto& [ends, edge] : network.edges) {
    energy[label[ends.first]] += edge.w * square(f[ends.first] - f[ends.second]);
  }
  for (std::size_t c = 0; c < components.size(); ++c) {
    const auto size = double(components[c].size());
    double total = 0;
    double squares = 0;
    for (const Id u : components[c]) {
      total += f[u];
      squares += square(f[u]);
    }
    const bool centred = std::abs(total) <= 1e-6 * std::sqrt(size * squares);
    if (!centred) return AssertionFailure() << "f sums to " << total << " on component " << c;
    if (size == 1) continue;
    if (auto scaled = near(squares, size / network.nodes, 1e-6); !scaled) {
      return scaled << ": the squared norm on component " << c;
    }
    const double ratio = energy[c] / squares / spectra[c][1];
    if (!(ratio <= 1.1)) {
      return AssertionFailure() << "the quotient is " << ratio << "·λ₂ on component " << c;
    }
  }
  return AssertionSuccess();
}

}  // namespace goku::test
