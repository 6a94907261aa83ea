#pragma once

// Decides which graphs of a batch suit dense algebra, and hands each of those to a team of threads.

#include "analysis/batch/small_graph.hpp"
#include "graph/batch.hpp"
#include "linalg/plan.hpp"

namespace goku::GOKU_BACKEND {

/// A batch as the kernels of the dense path see it.
struct DenseBatch {
  Buffer<Start> starts;
  Edges edges;
  Id most_nodes;

  DenseBatch(const Backend& backend, const Batch& batch)
      : starts(batch.starts), edges(batch.input.edges) {
    // The largest workspace is a little over 8n² bytes.
    const bool is_roomy = backend.memory.has_spare(10.0 * square(kGpuTuning.dense_batch_nodes));
    most_nodes = Id((is_roomy ? dense_tuning(backend) : kCpuTuning).dense_batch_nodes);
  }

  [[nodiscard]] GOKU_DEVICE Id nodes_of(Index i) const {
    return starts[i + 1].node - starts[i].node;
  }
  [[nodiscard]] GOKU_DEVICE Id edges_of(Index i) const {
    return starts[i + 1].edge - starts[i].edge;
  }

  /// The size of graph i's workspace, which is bytes(nodes, edges). A graph without edges needs no
  /// work, and gets −1. A graph that is too large, or whose weights span too much, gets 0.
  template <class Bytes>
  [[nodiscard]] GOKU_DEVICE Id workspace_bytes(Index i, const Bytes& bytes) const {
    if (edges_of(i) == 0) return -1;
    if (nodes_of(i) > most_nodes) return 0;
    double least = kInfinity;
    double most = 0;
    for (Id e = starts[i].edge; e < starts[i + 1].edge; ++e) {
      least = smaller(least, edges.w[e]);
      most = larger(most, edges.w[e]);
    }
    return most > kMaxDenseSpread * least ? 0 : Id(bytes(nodes_of(i), edges_of(i)));
  }

  /// Copies graph i's edges into the workspace, with its nodes numbered from 0.
  GOKU_DEVICE void load(const Team& team, Index i, const small_graph::Inverse& s) const {
    const Start start = starts[i];
    team.each(s.m, [&](int e) {
      const Id at = start.edge + e;
      s.input[e] = {edges.w[at], e, std::int16_t(edges.u[at] - start.node),
                    std::int16_t(edges.v[at] - start.node)};
    });
  }
};

/// The graphs that are left for the sparse path, from the workspace_bytes() of every graph.
inline Buffer<Id> graphs_left(Backend& backend, const Buffer<Id>& bytes) {
  const auto left =
      select(backend, bytes.size(), [=] GOKU_DEVICE(Index i) { return bytes[i] == 0; });
  // The solver report names the dense path with a size of only 1, so that the path of any graph
  // that is left takes precedence over it.
  if (left.size() < bytes.size()) backend.solves.note_path(SolverPath::dense, 1);
  return left;
}

}  // namespace goku::GOKU_BACKEND
