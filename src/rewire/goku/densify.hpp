#pragma once

#include "analysis/resistance/gain_sketch.hpp"
#include "graph/adjacency.hpp"
#include "graph/components.hpp"
#include "rewire/goku/budget.hpp"

namespace goku::GOKU_BACKEND {

/// The graph to be rewired, with what every draw needs to know of it.
struct Original {
  Edges edges;
  Components components;
  /// Each node's number of neighbours and weighted degree, and each component's total weight.
  Buffer<Id> neighbours;
  Buffer<double> degree;
  Buffer<double> component_weight;
};

Original describe(Backend& backend, const Edges& edges, const Adjacency& adjacency);

/// Makes an edge of each packed pair. Its weight is the smaller of its ends' mean edge weights.
Edges new_edges(Backend& backend, const Original& original, const Buffer<Key>& pairs);

/// The latent graph: the original with up to `alpha` new edges across the cuts that f shows, and
/// with each component scaled back to its original weight. Candidates are drawn in rounds, among
/// the nodes that may still gain an edge, until there are `alpha` new edges or a round finds none.
Derived densify(Backend& backend, const Original& original, const Buffer<double>& f, Index alpha,
                Key seed, int draw, const GainSketch& sketch = {},
                Index candidates_per_edge = kCandidatesPerEdge);

/// The latent graph as the paper makes it, whose new edges may join components. Its total weight is
/// that of the original.
Derived densify_as_published(Backend& backend, const Original& original, const Buffer<double>& f,
                             Index alpha, Key seed);

}  // namespace goku::GOKU_BACKEND
