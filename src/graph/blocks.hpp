#pragma once

#include <cstdint>

#include "graph/edges.hpp"

namespace goku::GOKU_BACKEND {

/// Flags the edges that lie on no cycle.
Buffer<std::uint8_t> find_bridges(Backend& backend, const Edges& edges);

/// For each edge, the first edge of its biconnected block. Two edges are in one block if a cycle
/// has both, so a bridge is a block by itself.
Buffer<Id> find_blocks(Backend& backend, const Edges& edges);

}  // namespace goku::GOKU_BACKEND
