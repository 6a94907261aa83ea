#pragma once

// Stand-ins for a network's layers that need no training.

#include "core/random.hpp"
#include "graph/edges.hpp"
#include "recommend/columns.hpp"

namespace goku::GOKU_BACKEND {

/// A graph as a network reads it. The input's nodes come first, and then any clusters.
struct TypedGraph {
  Edges edges;
  /// Each edge's type, as in BasicRewired. An empty buffer means that all types are 0.
  Buffer<Id> types = {};
  /// One more than the largest type of an arc.
  Id relations = 1;
  /// For each node, its cluster or kNone. It is empty if there are no clusters.
  Buffer<Id> parents = {};
  /// The number of levels of clusters.
  Id levels = 0;
};

/// Pᴸ·X for L `layers`, where P = D^-½ (A + I) D^-½ is a GCN's propagation and X is `features`,
/// which has a row for each of the input's nodes.
Columns propagate_as_gcn(Backend& backend, const TypedGraph& graph, const Columns& features,
                         Index layers);

/// The features, side by side with the states at half depth and at full depth of a network of fixed
/// random weights. Each layer adds a linear map of the node's own state to a linear map of the mean
/// state over each type of arc. The weights depend on `random` alone, so that the results for two
/// graphs differ only because of their edges.
Columns propagate_by_type(Backend& backend, const TypedGraph& graph, const Columns& features,
                          Index layers, Random random);

}  // namespace goku::GOKU_BACKEND
