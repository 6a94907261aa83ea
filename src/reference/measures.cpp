// The functions of goku/reference.hpp.

#include <algorithm>
#include <cmath>

#include "core/text.hpp"
#include "goku/error.hpp"
#include "goku/reference.hpp"
#include "reference/dense.hpp"

namespace goku::reference {

std::vector<double> spectrum(const GraphView& graph) {
  std::vector<double> all;
  for (const auto& values : component_spectra(read(graph))) {
    all.insert(all.end(), values.begin(), values.end());
  }
  std::ranges::sort(all);
  return all;
}

double spectral_error(const GraphView& original, const GraphView& changed) {
  if (original.nodes != changed.nodes) {
    throw InputError(text("the graphs have ", original.nodes, " and ", changed.nodes, " nodes"));
  }
  const auto before = spectrum(original);
  const auto after = spectrum(changed);
  double difference = 0;
  double norm = 0;
  for (std::size_t k = 0; k < before.size(); ++k) {
    difference = std::hypot(difference, after[k] - before[k]);
    norm = std::hypot(norm, before[k]);
  }
  return difference == 0 ? 0 : difference / norm;
}

std::vector<double> effective_resistance(const GraphView& graph) {
  const Network network = read(graph);
  std::vector<std::pair<Id, Id>> pairs(graph.edges);
  for (Index i = 0; i < graph.edges; ++i) pairs[i] = {graph.sources[i], graph.targets[i]};
  return pair_resistances(network, pairs);
}

double total_resistance(const GraphView& graph) { return total_resistance(read(graph)); }

}  // namespace goku::reference
