#include "io/census.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "io/repeats.hpp"

namespace goku::io {

Census take_census(GraphFile graph) {
  const std::vector<Repeat> repeats =
      graph.repeats ? std::move(*graph.repeats) : find_repeats(graph);
  std::vector<bool> is_repeat(graph.sources.size());
  std::vector<double>& weights = graph.weights;
  for (const auto [entry, first] : repeats) {
    is_repeat[entry] = true;
    if (!weights.empty()) weights[first] = std::max(weights[first], weights[entry]);
  }

  std::vector<std::int32_t> parent(graph.nodes);
  std::iota(parent.begin(), parent.end(), 0);
  const auto root_of = [&](std::int32_t node) {
    while (parent[node] != node) node = parent[node] = parent[parent[node]];
    return node;
  };
  std::vector<bool> has_edge(graph.nodes);
  Census census;
  census.repeats = std::ssize(repeats);
  census.components = graph.nodes;
  for (std::size_t entry = 0; entry < graph.sources.size(); ++entry) {
    if (constexpr std::size_t kAhead = 16; entry + kAhead < graph.sources.size()) {
      __builtin_prefetch(&parent[graph.sources[entry + kAhead]]);
      __builtin_prefetch(&parent[graph.targets[entry + kAhead]]);
    }
    if (is_repeat[entry]) continue;
    const std::int32_t u = graph.sources[entry];
    const std::int32_t v = graph.targets[entry];
    const double weight = weights.empty() ? 1 : weights[entry];
    if (u == v || weight < kMinWeight) {
      ++(u == v ? census.self_loops : census.zeros);
      continue;
    }
    ++census.edges;
    census.least_weight = std::min(census.least_weight.value_or(weight), weight);
    census.greatest_weight = std::max(census.greatest_weight.value_or(weight), weight);
    if (census.components == 1 || parent[u] == parent[v]) continue;
    const std::int32_t a = root_of(u);
    const std::int32_t b = root_of(v);
    if (a == b) continue;
    parent[std::max(a, b)] = std::min(a, b);
    --census.components;
    has_edge[u] = true;
    has_edge[v] = true;
  }
  census.isolated_nodes = std::count(has_edge.begin(), has_edge.end(), false);
  return census;
}

}  // namespace goku::io
