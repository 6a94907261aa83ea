#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "goku/array.hpp"
#include "goku/context.hpp"
#include "goku/graph.hpp"
#include "goku/rewire.hpp"
#include "goku/solver_report.hpp"

namespace goku {

/// Many graphs in the caller's arrays, which all live in memory `M`.
template <Memory M>
struct BasicBatchView {
  /// All the graphs as one graph, in which each graph's nodes are consecutive. Edges may come in
  /// any order, but no edge may join two graphs.
  BasicGraphView<M> graph;
  std::int64_t graphs = 0;
  /// graphs + 1 numbers that rise from 0 to `graph.nodes`: graph i has the nodes from
  /// node_offsets[i] up to node_offsets[i + 1].
  IndexPointer node_offsets = nullptr;
};

using BatchView = BasicBatchView<Memory::host>;
using DeviceBatchView = BasicBatchView<Memory::device>;

/// What the rewiring of a batch did, summed over its graphs.
struct BatchReport {
  /// Distinct edges in the input.
  std::int64_t edges_before = 0;
  /// Output edges that the input lacks.
  std::int64_t added = 0;
  /// Input edges that the output lacks.
  std::int64_t removed = 0;
  /// Graphs whose output is their input, weights included.
  std::int64_t graphs_unchanged = 0;
  /// Graphs whose total resistance fell. Empty where that was not measured.
  std::optional<std::int64_t> graphs_improved;
  /// Warnings for the user, one sentence each.
  std::vector<std::string> warnings;
  /// The most by which a node's number of neighbours rose, in any graph.
  std::int64_t largest_degree_gain = 0;
  SolverReport solver = {};
};

/// Rewired graphs and their report.
template <Memory M>
struct BasicRewiredBatch {
  /// All the graphs as one. A graph's new nodes follow its own, and so renumber the later graphs.
  BasicGraph<M> graph;
  /// Graph i has the edges from edge_offsets[i] up to edge_offsets[i + 1].
  Array<std::int64_t, M> edge_offsets;
  /// Each graph's total resistance. Both are empty where it was not measured.
  Array<double, M> total_resistance_before;
  Array<double, M> total_resistance_after;
  BatchReport report;
  /// Each edge's type and step, as in BasicRewired.
  Array<std::int32_t, M> types = {};
  Array<std::int32_t, M> steps = {};
  /// The standard error of each total resistance. It is 0 unless the total is an estimate, as for
  /// large graphs.
  Array<double, M> total_resistance_standard_error_before = {};
  Array<double, M> total_resistance_standard_error_after = {};
  /// Graph i has the nodes from node_offsets[i] up to node_offsets[i + 1].
  Array<std::int64_t, M> node_offsets = {};
  /// Each node's level and parent, as in BasicRewired.
  Array<std::int32_t, M> levels = {};
  Array<std::int32_t, M> parents = {};
};

using RewiredBatch = BasicRewiredBatch<Memory::host>;
using DeviceRewiredBatch = BasicRewiredBatch<Memory::device>;

/// Rewires each graph of a batch separately. A graph's result has the same bits as when that graph
/// is rewired alone, and a batch of one graph gives the same warnings too. An error in one graph
/// ends the call, and its message names the graph.
template <Memory M>
BasicRewiredBatch<M> rewire(const Context& context, const BasicBatchView<M>& batch,
                            const RewireOptions& options = {});

}  // namespace goku
