#pragma once

// LASER's orbits and walks, found from one node at a time. Where a node's surroundings are a small
// part of the graph, that takes linear time, while walking from 16 nodes over all of it does not.

#include <functional>
#include <span>

#include "graph/adjacency.hpp"

namespace goku::cpu {

struct LocalOrbits {
  Rows rows;
  Buffer<Id> neighbour;
  Index radius;
  int walk_length;

  /// Whether this way is the quicker, by a sample of the nodes.
  [[nodiscard]] bool pays() const;

  /// Calls visit(u, r, nodes at distance r, the walks from u to each) for r from 2 to the radius,
  /// on any thread. The walks are null unless `with_walks`.
  void each(
      Backend& backend, bool with_walks,
      const std::function<void(Index, Index, std::span<const Id>, const double*)>& visit) const;
};

/// Whether LASER takes that way on this graph.
bool has_local_orbits(Backend& backend, const Edges& edges, Index radius);

}  // namespace goku::cpu
