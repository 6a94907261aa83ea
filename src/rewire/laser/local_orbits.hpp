#pragma once

// LASER's orbits and walk counts, found by a local search from one node at a time. If a node's
// surroundings are a small part of the graph, this takes linear time in all. The other way, which
// walks over the whole graph from every 16 nodes, takes quadratic time.

#include <functional>
#include <span>

#include "graph/adjacency.hpp"

namespace goku::cpu {

struct LocalOrbits {
  Rows rows;
  Buffer<Id> neighbour;
  Index radius;
  int walk_length;

  /// Whether the local search is quicker than walking over the whole graph, judged from a sample of
  /// the nodes.
  [[nodiscard]] bool pays() const;

  /// Calls visit(u, r, nodes at distance r, the number of walks from u to each) for every node u
  /// and for r from 2 to the radius, on any thread. The walk counts are null unless `with_walks` is
  /// set.
  void each(
      Backend& backend, bool with_walks,
      const std::function<void(Index, Index, std::span<const Id>, const double*)>& visit) const;
};

/// Whether LASER uses the local search on this graph.
bool has_local_orbits(Backend& backend, const Edges& edges, Index radius);

}  // namespace goku::cpu
