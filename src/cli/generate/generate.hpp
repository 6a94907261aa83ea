#pragma once

#include <cstdint>
#include <vector>

#include "goku/graph.hpp"

/// Synthetic graphs, made in linear time. The same arguments give the same graph on any platform.
/// Arguments that no graph can meet throw InputError.
namespace goku::generate {

/// An unweighted graph with no loops: each edge once, source < target.
struct GeneratedGraph {
  std::int64_t nodes = 0;
  std::vector<std::int32_t> sources;
  std::vector<std::int32_t> targets;
  std::int64_t feature_columns = 0;
  /// Dense and row-major.
  std::vector<float> features;
  /// Each node's community, where the model has them.
  std::vector<std::int32_t> labels;

  [[nodiscard]] std::int64_t edges() const { return static_cast<std::int64_t>(sources.size()); }
  /// The graph with its features.
  [[nodiscard]] GraphView view() const;
};

/// A lattice with four neighbours to an inner node. Node (r, c) is r·columns + c.
GeneratedGraph grid(std::int64_t rows, std::int64_t columns);

/// An R-MAT graph of 2^scale nodes and exactly `edges` edges, with Graph500's quadrant
/// probabilities (0.57, 0.19, 0.19, 0.05). It has hubs and isolated nodes.
GeneratedGraph rmat(int scale, std::int64_t edges, std::uint64_t seed);

/// Exactly `edges` edges over equal blocks of consecutive nodes, of which a share `mixing` join
/// different blocks. A node's features are its block's ±1 pattern plus noise of variance 1.
/// The graph need not be connected.
GeneratedGraph block_model(std::int64_t nodes, std::int64_t blocks, std::int64_t edges,
                           double mixing, std::int64_t feature_columns, std::uint64_t seed);

/// A point of the unit square. Integer coordinates keep distances exact on any platform.
struct Point {
  static constexpr std::int64_t kUnit = std::int64_t{1} << 30;
  std::int32_t x = 0;
  std::int32_t y = 0;
};

/// Independent uniform points.
std::vector<Point> random_points(std::int64_t nodes, std::uint64_t seed);

/// Joins the random_points that are closer than √(degree/(π·(nodes − 1))), so that a node away from
/// the border has `degree` neighbours on average. The graph need not be connected.
GeneratedGraph geometric(std::int64_t nodes, double degree, std::uint64_t seed);

}  // namespace goku::generate
