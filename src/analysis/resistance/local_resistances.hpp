#pragma once

// An estimate of each edge's effective resistance from the edges around it, with no solve.
//
// Let h_uv be the conductance that u sees through its edge to v, if the graph beyond v is taken to
// be a tree whose nodes are all tied together a few hops away. At first h_uv = w. With g_v the sum
// of h over the other edges of v, a round sets h_uv to w in series with g_v. After two rounds,
//
//   1/R_uv ≈ w + (g_u in series with g_v).

#include <functional>

#include "graph/edges.hpp"

namespace goku::GOKU_BACKEND {

/// The estimate for each edge. It is exact for an edge to a leaf, and never above 1/w.
/// Where other ranks hold further edges of these nodes, `complete` adds their terms to a sum at
/// each node, in place.
Buffer<double> local_resistances(Backend& backend, const Edges& edges,
                                 const std::function<void(const Buffer<double>&)>& complete = {});

/// The total resistance if each pair's resistance were 1/d_u + 1/d_v, as nearly holds on an
/// expander. The true total divided by this one is the graph's *thinness*, which says how far to
/// trust the local estimates.
template <class AnyComponents>
double total_by_degrees(Backend& backend, const AnyComponents& components,
                        const Buffer<double>& degree) {
  return sum(backend, degree.size(), [=] GOKU_DEVICE(Index u) {
    return degree[u] > 0 ? double(components.size(components.of[u]) - 1) / degree[u] : 0;
  });
}

}  // namespace goku::GOKU_BACKEND
