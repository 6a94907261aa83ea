#pragma once

#include <cstdint>

#include "graph/edges.hpp"

namespace goku::GOKU_BACKEND {

/// The spanning forest that prefers edges early in `order`, a permutation of the edges.
/// Returns a flag for each position in `order`.
Buffer<std::uint8_t> minimum_forest(Backend& backend, const Edges& edges, const Buffer<Id>& order);

}  // namespace goku::GOKU_BACKEND
