#pragma once

// From the ranks' shares of a listing to the parts of a graph, and back to the shares of a result.

#include <string>
#include <vector>

#include "goku/partition.hpp"
#include "partition/part.hpp"

namespace goku::cpu::partition {

/// A caller's graph, checked and divided.
struct PartedInput {
  /// Its weights are the caller's divided by `unit`.
  Part part;
  /// Where each of the part's edges first stands in the whole graph's listing.
  Buffer<Index> origin;
  /// A power of two near the largest weight. Dividing by it is exact, and keeps the probes'
  /// solutions within the range of a float.
  double unit = 1;
  /// Of all ranks: the distinct edges, and the range of the part's weights.
  Index edges = 0;
  WeightRange weights = {};
  std::vector<std::string> warnings = {};
  /// Whether the nodes have other numbers than the caller's, and then the caller's number for each
  /// owned node.
  bool is_renumbered = false;
  Buffer<Id> callers_node = {};

  /// The caller's number of each local node of `graph`, which has the input's layout.
  [[nodiscard]] Buffer<Id> callers_nodes(const Part& graph) const {
    return is_renumbered ? graph.halo->with_ghosts(callers_node) : graph.halo->nodes;
  }
};

/// Throws InputError for a bad entry, and for repeats that the graph's rule does not settle.
PartedInput read_shares(const Peers& peers, const GraphView& share,
                        const mpi::PartitionOptions& options);

/// A result's edges in the caller's numbers and units, shared evenly among the ranks in sorted
/// order. If there are `values`, one for each edge, they are rearranged with the edges.
Graph write_shares(const PartedInput& input, const Part& result, const Buffer<Index>& origins,
                   Buffer<double>* values = nullptr);

}  // namespace goku::cpu::partition
