#pragma once

#include "core/random.hpp"
#include "graph/edges.hpp"

namespace goku::GOKU_BACKEND {

/// s = (1 + S)·w·R for each edge.
Buffer<double> importances(Backend& backend, const Edges& edges, const Buffer<double>& resistance,
                           const Buffer<double>& similarity);

/// π = min(1, t·s), with t such that π sums to `count`, which is at most the number of scores.
Buffer<double> inclusion_probabilities(Backend& backend, const Buffer<double>& scores, Index count);

/// U(1 − π)/((1 − U)π), with U from `bits`. A certain edge's is 0, and U breaks the tie: its 52
/// bits sort below every normal double.
GOKU_DEVICE inline Key pareto_key(Key bits, double pi) {
  const double u = unit_interval(bits);
  return pi >= 1 ? bits >> 12 : ordered_bits(u * (1 - pi) / ((1 - u) * pi));
}

/// Exactly `count` edges, a spanning forest among them, by Pareto order sampling in proportion to
/// the positive `scores`. A kept edge weighs w/π. `count` is at least the forest's size.
Derived sample_edges(Backend& backend, const Edges& edges, const Buffer<double>& scores,
                     Index count, Random random);

/// The paper's sampler: draws with replacement in proportion to `scores` until `count` edges are
/// distinct. An edge drawn k times in q weighs w·k/(q·p).
Derived draw_until_distinct(Backend& backend, const Edges& edges, const Buffer<double>& scores,
                            Index count, Random random);

}  // namespace goku::GOKU_BACKEND
