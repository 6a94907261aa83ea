#pragma once

#include "partition/components.hpp"
#include "rewire/goku/spread.hpp"

namespace goku::cpu::partition {

/// The graph to be rewired, with what every draw needs to know of it.
struct PartedOriginal {
  Part part;
  SharedComponents components;
  /// Of all ranks.
  Index edges;
  /// deg(u) and d_u of each owned node, and each component's total weight.
  Buffer<Id> neighbours;
  Buffer<double> degree;
  Buffer<double> component_weight;
};

PartedOriginal describe(const Part& part, Index edges);

/// A pair of global nodes u < v that may become an edge.
struct Candidate {
  Key key;
  double weight;
  Id u;
  Id v;
};

/// What choose_spread() would take of all the ranks' candidates. Returns those of this rank's, in
/// no order. `room` is that of the owned nodes.
std::vector<Candidate> choose_spread(const Part& part, const Room& room,
                                     const Buffer<Candidate>& candidates, Index wanted);

/// A graph made from the input, whose new edges may have new ghosts.
struct DerivedPart {
  Part part;
  /// Each edge's position in the input's part, or kNone.
  Buffer<Id> source;
};

/// The latent graph, by the rules of densify(). f is the guide on the owned nodes.
DerivedPart densify(const PartedOriginal& original, const Buffer<double>& f, Index alpha, Key seed,
                    int draw);

}  // namespace goku::cpu::partition
