#pragma once

#include <cstdint>
#include <vector>

#include "core/tuning.hpp"

namespace goku {

/// Estimates the microseconds that GOKU takes on a graph, on the dense path if the graph is small
/// and on the sparse path otherwise. The constants are rough fits, and need only balance the ranks.
inline double estimated_cost(std::int64_t nodes) {
  const auto n = static_cast<double>(nodes);
  return nodes <= kCpuTuning.dense_batch_nodes ? 1 + n + n * n * n / 2000 : 300 + 3 * n;
}

/// Implements goku::mpi::divide_batch. The total cost is cut into equal parts, and each graph goes
/// to the part that holds the middle of the graph's own cost.
inline std::vector<std::int64_t> divide_by_cost(const std::vector<std::int64_t>& offsets,
                                                int parts) {
  const auto count = static_cast<std::int64_t>(offsets.size()) - 1;
  const auto cost = [&](std::int64_t i) { return estimated_cost(offsets[i + 1] - offsets[i]); };
  double total = 0;
  for (std::int64_t i = 0; i < count; ++i) total += cost(i);
  std::vector<std::int64_t> cuts{0};
  double before = 0;
  for (std::int64_t i = 0; i < count; before += cost(i++)) {
    while (before + cost(i) / 2 > total * double(cuts.size()) / parts) cuts.push_back(i);
  }
  cuts.resize(parts + 1, count);
  return cuts;
}

}  // namespace goku
