#pragma once

// Distances in hops, in a connected graph of two nodes or more.

#include "core/random.hpp"
#include "graph/adjacency.hpp"

namespace goku::cpu {

struct DiameterBounds {
  Index least;
  Index most;
};

DiameterBounds bound_diameter(Backend& backend, const Adjacency& graph);

/// On a graph of up to this many nodes, share_within() searches from every node and is exact.
inline constexpr Index kMostExactSources = 4096;

/// The share of pairs that are at most `hops` apart.
double share_within(Backend& backend, const Adjacency& graph, Index hops, Random random);

}  // namespace goku::cpu
