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
  /// Adds the nodes and edges of `other` after this graph's own, with no edge between the two.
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

/// The graph with random weights. They remove ties, which rounding could break differently on each
/// device.
Input weighted(Input graph);
/// Three small weighted components, each made by communities(), and an isolated node. Components
/// this small are handled with dense matrices.
Input molecules();
/// A weighted, connected graph of 6,000 unsorted edges with a hub. It is not an expander, so that
/// its solves need several multigrid levels.
Input mesh();

}  // namespace goku::cli::checks
