#pragma once

#include <cstdint>
#include <optional>

#include "goku/io.hpp"

namespace goku::io {

/// What a graph file holds. Each entry is an edge, a repeat, a self-loop or a zero.
struct Census {
  std::int64_t edges = 0;
  std::int64_t repeats = 0;
  std::int64_t self_loops = 0;
  std::int64_t zeros = 0;
  std::int64_t components = 0;
  std::int64_t isolated_nodes = 0;
  /// Empty without edges.
  std::optional<double> least_weight;
  std::optional<double> greatest_weight;
};

/// Counts on the host, without a Context, so a census takes about as long as reading the file.
Census take_census(GraphFile graph);

}  // namespace goku::io
