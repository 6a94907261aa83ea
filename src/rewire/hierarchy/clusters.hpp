#pragma once

#include "core/random.hpp"
#include "graph/edges.hpp"

namespace goku::GOKU_BACKEND {

/// Connected clusters of two nodes or more, numbered by their smallest nodes.
struct Clusters {
  /// Each node's cluster, or kNone if it has no edge.
  Buffer<Id> of;
  /// The graph of the clusters. An edge's weight is the total weight between its two clusters.
  Edges graph;
  /// The name of each cluster's smallest node.
  Buffer<Id> names;
};

/// Finds clusters of about `size` nodes. Ties are broken by the nodes' `names`, and not by their
/// numbers, so a component's clusters depend neither on the other components nor on its position
/// among them.
Clusters find_clusters(Backend& backend, const Edges& edges, const Buffer<Id>& names, double size,
                       Random random);

}  // namespace goku::GOKU_BACKEND
