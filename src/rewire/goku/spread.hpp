#pragma once

#include "graph/edges.hpp"
#include "rewire/goku/budget.hpp"

namespace goku::GOKU_BACKEND {

/// How many more new edges each node may take.
struct Room {
  Buffer<Id> neighbours;
  Buffer<Id> gain;
  GainCap cap = {};

  [[nodiscard]] GOKU_DEVICE Index of(Index u) const { return cap.of(neighbours[u]) - gain[u]; }
};

/// Goes through the packed pairs in the order of their keys, and takes up to `wanted`: each whose
/// ends both have room left, which it uses up. Returns their positions, increasing.
Buffer<Id> choose_spread(Backend& backend, const Room& room, const Buffer<Key>& pairs,
                         const Buffer<Key>& keys, Index wanted);

}  // namespace goku::GOKU_BACKEND
