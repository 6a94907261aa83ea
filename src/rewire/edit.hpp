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
  /// The step that added each edge, from 1; anything for one that the input has. Empty means 1.
  Buffer<Id> steps = {};
  std::vector<std::string> warnings = {};
  AddedNodes nodes = {};
};

/// `base` with these pairs, none of which it has, at weight 1. Pair i is added by steps[i], and a
/// repeated one by the first of its steps. Consumes `pairs`, which PairCode packed, and `steps`.
Edit add_pairs(Backend& backend, const Edges& base, Buffer<Key> pairs, Buffer<Id> steps);

/// The same, at a pair for each step.
Edit add_in_order(Backend& backend, const Edges& base, const std::vector<NodePair>& pairs);

/// Where each edge of `after` stands in `before`, or kNone. It may have more nodes.
Buffer<Id> find_sources(Backend& backend, const Edges& before, const Edges& after);

/// `count` of the steps that were `asked` for added an edge.
void warn_of_early_end(Edit& edit, Index count, Index asked);

}  // namespace goku::GOKU_BACKEND
