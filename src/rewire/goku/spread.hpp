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

/// Goes through the packed pairs in the order of their keys, and takes up to `wanted` of them. A
/// pair is taken if both its ends have room left, and then counts against the room of both. Returns
/// the positions of the pairs taken, in increasing order.
Buffer<Id> choose_spread(Backend& backend, const Room& room, const Buffer<Key>& pairs,
                         const Buffer<Key>& keys, Index wanted);

}  // namespace goku::GOKU_BACKEND
