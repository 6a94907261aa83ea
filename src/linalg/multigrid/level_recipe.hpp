#pragma once

// How a level's numbers follow from the weights of the graph above it, while its eliminated nodes
// and its groups stay as they are.
//
// Every edge that the level holds is a cell: an edge of the graph that remains, or a slot of the
// end that is eliminated first. A cell's weight is a sum of terms, which are edges of the graph
// above and edges that the removal of a node adds. So new weights need no sort and no search.

#include <optional>
#include <vector>

#include "linalg/multigrid/levels.hpp"

namespace goku::GOKU_BACKEND {

struct LevelRecipe {
  /// The graph that remains, without weights, and its adjacency.
  Edges core;
  Adjacency adjacency;
  /// Each cell's terms. The cells are the core's edges and then the slots, by the nodes' rows. The
  /// terms are the edges above and then each slot's new edge.
  Groups terms;
  /// For each round of elimination, the slot of each share that is sent.
  std::vector<Buffer<Id>> sent_slots;
};

/// `above` is the graph that the level was made from, and `row` has each of its nodes' row in the
/// level. Its edges and the level's slots together must be fewer than kMaxCount.
LevelRecipe make_recipe(Backend& backend, const Level& level, const Edges& above,
                        const Buffer<Id>& row);

/// Gives the level's rounds and Laplacian the numbers for these weights of the graph above, and
/// returns the graph that remains. Elimination drops a new edge whose weight underflows, so this
/// returns nothing if such an edge now matters.
std::optional<Edges> follow_recipe(Backend& backend, const LevelRecipe& recipe,
                                   const Buffer<double>& above, bool with_fp32, Level& level);

}  // namespace goku::GOKU_BACKEND
