#pragma once

#include <string>
#include <vector>

#include "graph/edges.hpp"

namespace goku::GOKU_BACKEND {

/// What a method makes of a graph.
struct Edit {
  Edges edges;
  /// The step that added each edge, from 1; anything for one that the input has. Empty means 1.
  Buffer<Id> steps = {};
  std::vector<std::string> warnings = {};
};

/// `base` with these pairs, none of which it has, at weight 1. Pair i is added by steps[i], and a
/// repeated one by the first of its steps. Consumes `pairs`, which PairCode packed, and `steps`.
Edit add_pairs(Backend& backend, const Edges& base, Buffer<Key> pairs, Buffer<Id> steps);

/// The same, at a pair for each step.
Edit add_in_order(Backend& backend, const Edges& base, const std::vector<NodePair>& pairs);

/// `count` of the steps that were `asked` for added an edge.
void warn_of_early_end(Edit& edit, Index count, Index asked);

}  // namespace goku::GOKU_BACKEND
