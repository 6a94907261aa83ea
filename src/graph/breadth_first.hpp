#pragma once

#include <optional>
#include <vector>

#include "graph/edges.hpp"

namespace goku::GOKU_BACKEND {

/// A spanning forest of shortest paths, counted in hops.
struct SearchForest {
  /// The nodes by depth. Those of depth k stand from first[k] up to first[k + 1].
  Buffer<Id> order;
  std::vector<Index> first;
  /// Beside each node of `order`, its parent's place in `order`, and 1/w for the edge to the
  /// parent. A node takes its heaviest edge to the level above. A root has kNone and 0.
  Buffer<Id> parent;
  Buffer<float> resistance;
};

/// The forest of a breadth-first search from `roots`, which has a node of each component, or kNone
/// in its place. `matrix` is the Laplacian of `edges`. The search gives up
/// unless it reaches nine in ten nodes within `levels` hops, and all of them within 254.
std::optional<SearchForest> find_shallow_forest(Backend& backend, const Edges& edges,
                                                const LaplacianMatrix<float>& matrix,
                                                const Buffer<Id>& roots, int levels);

/// Whether nine in ten nodes lie within `levels` hops of `root`. `rows` and `neighbour` are the
/// adjacency lists of `edges`.
bool reaches_most(Backend& backend, const Edges& edges, const Rows& rows,
                  const Buffer<Id>& neighbour, Id root, int levels);

}  // namespace goku::GOKU_BACKEND
