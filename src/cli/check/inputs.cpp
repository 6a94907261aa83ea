#include "cli/check/inputs.hpp"

#include "cli/generate/generate.hpp"

namespace goku::cli::checks {
namespace {

Input input_of(const generate::GeneratedGraph& graph) {
  return {std::int32_t(graph.nodes), graph.sources, graph.targets,
          std::vector(graph.sources.size(), 1.0), graph.features};
}

}  // namespace

void Input::add(std::int32_t u, std::int32_t v, double weight) {
  sources.push_back(u);
  targets.push_back(v);
  weights.push_back(weight);
}

void Input::append(const Input& other) {
  for (std::size_t e = 0; e < other.sources.size(); ++e) {
    add(nodes + other.sources[e], nodes + other.targets[e], other.weights[e]);
  }
  features.insert(features.end(), other.features.begin(), other.features.end());
  nodes += other.nodes;
}

GraphView Input::view() const {
  GraphView view{nodes, std::ssize(sources), sources.data(), targets.data(), weights.data()};
  if (!features.empty()) view.features = {kFeatureColumns, features.data()};
  return view;
}

std::vector<double> uniform_numbers(std::int64_t count, std::uint64_t seed) {
  std::vector<double> numbers;
  for (const generate::Point point : generate::random_points(count, seed)) {
    numbers.push_back(double(point.x) / generate::Point::kUnit);
  }
  return numbers;
}

Input cycle(std::int32_t nodes) {
  Input graph{nodes};
  for (std::int32_t u = 0; u < nodes; ++u) graph.add(u, (u + 1) % nodes);
  return graph;
}

Input clique(std::int32_t nodes) {
  Input graph{nodes};
  for (std::int32_t u = 0; u < nodes; ++u) {
    for (std::int32_t v = u + 1; v < nodes; ++v) graph.add(u, v);
  }
  return graph;
}

Input barbell() {
  Input graph = clique(5);
  graph.append(clique(5));
  graph.add(4, 5);
  return graph;
}

Input windmill(std::int32_t triangles) {
  Input graph{2 * triangles + 1};
  for (std::int32_t u = 1; u < graph.nodes; ++u) {
    graph.add(0, u);
    if (u % 2 == 0) graph.add(u - 1, u);
  }
  return graph;
}

Input communities(std::int32_t nodes, std::int64_t edges, std::uint64_t seed) {
  return input_of(generate::block_model(nodes, 2, edges, 0.08, Input::kFeatureColumns, seed));
}

Input weighted(Input graph) {
  graph.weights = uniform_numbers(std::ssize(graph.weights), 1);
  for (double& weight : graph.weights) weight = 1 + 4 * weight;
  return graph;
}

Input molecules() {
  Input graph{.nodes = 1, .features = std::vector(Input::kFeatureColumns, 1.0F)};
  for (std::uint64_t seed = 1; const std::int32_t nodes : {22, 14, 22}) {
    graph.append(communities(nodes, 2 * nodes + 4, seed++));
  }
  return weighted(graph);
}

Input mesh() {
  constexpr std::int32_t kNodes = 600;
  Input graph = input_of(generate::geometric(kNodes, 22, 1));
  // The hub is joined only to the nodes in a strip along one side, since a hub with a wider reach
  // would make the graph an expander.
  const std::vector<double> x = uniform_numbers(kNodes, 1);
  for (std::int32_t u = 0; u < kNodes; ++u) {
    if (x[u] < 0.25) graph.add(graph.nodes, u);
  }
  ++graph.nodes;
  return weighted(graph);
}

}  // namespace goku::cli::checks
