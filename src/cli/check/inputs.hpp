#pragma once

#include <cstdint>
#include <vector>

#include "goku/graph.hpp"

namespace goku::cli::checks {

/// A graph that a check runs on. It lists each edge once.
struct Input {
  static constexpr std::int64_t kFeatureColumns = 8;

  std::int32_t nodes = 0;
  std::vector<std::int32_t> sources = {};
  std::vector<std::int32_t> targets = {};
  std::vector<double> weights = {};
  /// Dense, or empty.
  std::vector<float> features = {};

  void add(std::int32_t u, std::int32_t v, double weight = 1);
  /// Sets `other` beside this graph, on new nodes.
  void append(const Input& other);
  [[nodiscard]] GraphView view() const;
};

/// Uniform between 0 and 1, and the same on any platform.
std::vector<double> uniform_numbers(std::int64_t count, std::uint64_t seed);

Input cycle(std::int32_t nodes);
Input clique(std::int32_t nodes);
/// Two cliques of five, joined from node 4 to node 5.
Input barbell();
/// Triangles that share node 0.
Input windmill(std::int32_t triangles);
/// Two connected communities, with features and without weights.
Input communities(std::int32_t nodes, std::int64_t edges, std::uint64_t seed);

/// The graph with random weights, which leave no ties for rounding to break.
Input weighted(Input graph);
/// Weighted communities as small components, which take the dense paths, and an isolated node.
Input molecules();
/// A weighted, connected graph of 6,000 unsorted edges with a hub. It is no expander, so that its
/// solves take several levels.
Input mesh();

}  // namespace goku::cli::checks
