#pragma once

#include <string>
#include <vector>

#include "graph/edges.hpp"

namespace goku::GOKU_BACKEND {

/// Each node's level and parent. Both are empty unless the method adds nodes.
struct AddedNodes {
  Buffer<Id> levels;
  Buffer<Id> parents;
};

/// What a method makes of a graph.
struct Edit {
  Edges edges;
  /// The step that added each edge, counting from 1. The entry of an edge that the input has may
  /// hold anything. An empty buffer means that step 1 added all the new edges.
  Buffer<Id> steps = {};
  std::vector<std::string> warnings = {};
  AddedNodes nodes = {};
};

/// `base` with an edge of weight 1 for each of `pairs`, which PairCode packed and which `base` must
/// not have. Pair i counts as added by step steps[i], and a repeated pair takes the step of its
/// first occurrence. The call overwrites `pairs` and `steps`.
Edit add_pairs(Backend& backend, const Edges& base, Buffer<Key> pairs, Buffer<Id> steps);

/// Like add_pairs(), where pair i is added by step i + 1.
Edit add_in_order(Backend& backend, const Edges& base, const std::vector<NodePair>& pairs);

/// The position in `before` of each edge of `after`, or kNone. `after` may have more nodes.
Buffer<Id> find_sources(Backend& backend, const Edges& before, const Edges& after);

/// Warns if only `count` of the `asked` steps added an edge. A count of 0 gives no warning here.
void warn_of_early_end(Edit& edit, Index count, Index asked);

}  // namespace goku::GOKU_BACKEND
