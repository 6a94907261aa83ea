#pragma once

// How a level's numbers follow from the weights of the graph above it, while its eliminated nodes
// and its groups stay as they are.
//
// An eliminated node has a slot for each of its edges. Every edge that the level holds is a cell:
// either an edge of the graph that remains, or a slot of the edge's end that is eliminated first. A
// cell's weight is a sum of terms, which are edges of the graph above and edges that eliminating a
// node adds. So new weights need no sort and no search.

#include <optional>
#include <vector>

#include "linalg/multigrid/levels.hpp"

namespace goku::GOKU_BACKEND {

struct LevelRecipe {
  /// The graph that remains, without weights, and its adjacency.
  Edges core;
  Adjacency adjacency;
  /// Each cell's terms. The cells are numbered with the core's edges first, and then the slots in
  /// the order of their nodes' rows. The terms are numbered with the edges of the graph above
  /// first, and then for each slot the edge that elimination adds between its neighbour and the
  /// next slot's.
  Groups terms;
  /// For each round of elimination, the slot that each entry of the round's `sent_share` comes
  /// from.
  std::vector<Buffer<Id>> sent_slots;
};

/// `above` is the graph that the level was made from, and row[u] is the level's row for node u of
/// that graph. The edges of `above` and the level's slots together must be fewer than kMaxCount.
LevelRecipe make_recipe(Backend& backend, const Level& level, const Edges& above,
                        const Buffer<Id>& row);

/// Recomputes the level's rounds of elimination and its Laplacian for the weights `above` of the
/// graph above, and returns the graph that remains. The original elimination dropped any new edge
/// whose weight underflowed. If such an edge now matters, the function returns nothing.
std::optional<Edges> follow_recipe(Backend& backend, const LevelRecipe& recipe,
                                   const Buffer<double>& above, bool with_fp32, Level& level);

}  // namespace goku::GOKU_BACKEND
