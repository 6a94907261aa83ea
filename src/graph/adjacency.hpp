#pragma once

#include "graph/edges.hpp"

namespace goku::GOKU_BACKEND {

/// Each node's neighbours, increasing, and the edges that lead to them.
struct Adjacency {
  Rows rows;
  Buffer<Id> neighbour;
  Buffer<Id> edge;
};

Adjacency make_adjacency(Backend& backend, const Edges& edges);

/// Whether v is in the row of u, in any table of increasing neighbours.
GOKU_DEVICE inline bool are_neighbours(const Rows& rows, const Buffer<Id>& neighbour, Index u,
                                       Index v) {
  const Index at =
      partition_point(rows.begin(u), rows.end(u), [&](Index arc) { return neighbour[arc] < v; });
  return at < rows.end(u) && neighbour[at] == v;
}

/// d_u, the sum of the weights of u's edges.
Buffer<double> weighted_degrees(Backend& backend, const Adjacency& adjacency,
                                const Buffer<double>& weights);

/// L = D − A in compressed sparse rows, the diagonal in its place.
struct ExplicitLaplacian {
  Buffer<Id> offsets;
  Buffer<Id> columns;
  Buffer<double> values;
};

ExplicitLaplacian explicit_laplacian(Backend& backend, const Edges& edges);

}  // namespace goku::GOKU_BACKEND
