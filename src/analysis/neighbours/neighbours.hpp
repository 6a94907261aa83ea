#pragma once

// Each node's nearest neighbours within its component, by the cosine of centred features.

#include "analysis/neighbours/neighbour_code.hpp"
#include "analysis/neighbours/points.hpp"
#include "graph/components.hpp"

namespace goku::GOKU_BACKEND {

/// A list of keys for each node, nearest first. A list that is short ends in zeros.
struct Neighbours {
  NeighbourCode code;
  int width;
  Buffer<Key> keys;
  /// The share of the true neighbours that the lists hold. A value below 1 is a sample's estimate.
  double recall = 1;

  [[nodiscard]] GOKU_DEVICE Key& at(Index u, Index place) const { return keys[u * width + place]; }

  /// Inserts a key into u's sorted list, unless its node is too far or is already listed.
  GOKU_DEVICE void insert(Index u, Key key) const {
    Index place = width;
    while (place > 0 && at(u, place - 1) >> 1 < key >> 1) --place;
    if (place == width || (place > 0 && at(u, place - 1) >> 1 == key >> 1)) return;
    for (Index i = width - 1; i > place; --i) at(u, i) = at(u, i - 1);
    at(u, place) = key;
  }
};

/// The same lists, cut or padded to another width.
Neighbours resize(Backend& backend, const Neighbours& lists, int width);

/// Compares all pairs, 16 nodes against the rest at a time.
Neighbours exact_neighbours(Backend& backend, const Points& points, const Components& components,
                            int count, Key seed);

/// Improves the lists by NN-descent (Dong, Charikar and Li 2011) until they settle.
void descend(Backend& backend, const Points& points, const Components& components,
             const Neighbours& lists, Key seed);

/// The share of the true neighbours that the lists of 512 random nodes hold. A tie counts as found.
double measure_recall(Backend& backend, const Points& points, const Components& components,
                      const Neighbours& lists, Key seed);

/// Runs descend() with ever longer lists until the recall is good. It compares all pairs instead
/// once that would cost less.
Neighbours find_neighbours(Backend& backend, const Points& points, const Components& components,
                           int count, Key seed);

}  // namespace goku::GOKU_BACKEND
