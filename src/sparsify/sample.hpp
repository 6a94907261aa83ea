#pragma once

#include "core/random.hpp"
#include "graph/edges.hpp"
#include "sparsify/budget.hpp"

namespace goku::GOKU_BACKEND {

/// An edge's score, s = (1 + S)·w·R, where S is the similarity of its ends' features.
GOKU_DEVICE inline double importance(double similarity, double w, double resistance) {
  return (1 + similarity) * w * resistance;
}

/// The t for which the probabilities π = min(1, t·s) sum to a count. That sum is concave and
/// piecewise linear in t, so Newton's method rises to the root from 0, and reaches it exactly.
struct InclusionScale {
  double t = 0;
  bool settled = false;

  [[nodiscard]] GOKU_DEVICE double probability(double score) const {
    return score == kCertainScore ? 1 : smaller(1.0, t * score);
  }
  /// An edge's terms in two sums: the number of edges with π = 1, and the other edges' total score.
  [[nodiscard]] GOKU_DEVICE Sums terms(double score) const {
    const double certain = int(t * score >= 1) | int(score == kCertainScore);
    return {certain, (1 - certain) * score};
  }
  GOKU_DEVICE void improve(Index count, Sums total) {
    const double next = (double(count) - total.first) / total.second;
    settled = !(next > t);
    if (!settled) t = next;
  }
};

Buffer<double> importances(Backend& backend, const Edges& edges, const Buffer<double>& resistance,
                           const Buffer<double>& similarity);

/// π = min(1, t·s), with t such that π sums to `count`, which is at most the number of scores.
Buffer<double> inclusion_probabilities(Backend& backend, const Buffer<double>& scores, Index count);

/// An edge's key in Pareto sampling, U(1 − π)/((1 − U)π), with the uniform U from `bits`. Edges of
/// small key are kept. At π = 1 the formula gives 0, so U breaks the tie: its 52 bits sort below
/// every normal double. An edge with kCertainScore comes before all others.
GOKU_DEVICE inline Key pareto_key(Key bits, double score, double pi) {
  if (score == kCertainScore) return 0;
  const double u = unit_interval(bits);
  return pi >= 1 ? bits >> 12 : ordered_bits(u * (1 - pi) / ((1 - u) * pi));
}

/// On average, as many keys exceed 1 as there are edges to drop, and the spanning forest keeps some
/// of those edges. So an edge whose key is below this value is nearly always kept.
inline constexpr double kLikelyKeptKey = 0.5;

/// Exactly `count` edges, a spanning forest among them, by Pareto order sampling in proportion to
/// the positive `scores`. A kept edge weighs w/π. `count` is at least the forest's size.
Derived sample_edges(Backend& backend, const Edges& edges, const Buffer<double>& scores,
                     Index count, Random random);

/// The paper's sampler: draws with replacement in proportion to `scores` until `count` edges are
/// distinct. An edge drawn k times in q weighs w·k/(q·p).
Derived draw_until_distinct(Backend& backend, const Edges& edges, const Buffer<double>& scores,
                            Index count, Random random);

}  // namespace goku::GOKU_BACKEND
