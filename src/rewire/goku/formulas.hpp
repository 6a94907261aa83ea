#pragma once

// GOKU's formulas, which the sparse and the dense path share. The reference implementation uses
// only the constants and the rules for ties.

#include <cmath>

#include "core/random.hpp"

namespace goku {

/// The rounds of degree balancing. More rounds shrink some weights too far.
inline constexpr int kBalanceRounds = 3;
/// The gain in weighted degree that a node keeps through balancing, as a share of the RMS degree.
/// Without this allowance, a leaf's new edges take their weight from the edge to its hub, and on a
/// graph of hubs and leaves total resistance rises.
inline constexpr double kDegreeAllowance = 0.01;
/// The RMS relative error of the resistances that rewiring samples by. The sample's own noise is
/// far larger.
inline constexpr double kRewireResistanceError = 0.09;
/// γ: at a pull of 1, the score of the edge with the most similar ends is raised e^γ times as much
/// as the score of the edge with the least similar ends.
inline constexpr double kFullSharpness = 12;

/// A node's weight as the end of a candidate edge: (1 + |f_u|/mean |f|)/(deg u)². A later round is
/// needed when a few nodes held nearly all of this weight, so later rounds weigh all nodes equally.
GOKU_HOST_DEVICE inline double propensity_of(double f_u, double mean, Id degree, int round) {
  if (round > 0) return 1;
  return (1 + (mean > 0 ? larger(f_u, -f_u) / mean : 0)) / square(double(degree));
}

/// |f_u − f_v|, or 0 if the two differ only by rounding. A pair with the value 0 gets no edge.
GOKU_HOST_DEVICE inline double separation(double f_u, double f_v) {
  const double gap = larger(f_u - f_v, f_v - f_u);
  return gap > 1e-9 * larger(f_u + f_v, -f_u - f_v) ? gap : 0;
}

/// The paper's score of a candidate: |f_u − f_v|/(deg u + deg v + 1).
GOKU_HOST_DEVICE inline double candidate_score(double f_u, double f_v, Id degree_u, Id degree_v) {
  return separation(f_u, f_v) / (1.0 + degree_u + degree_v);
}

/// The key of a pair that is never chosen.
inline constexpr Key kNeverChosen = ~Key{0} >> 1;

/// The key is Exp(1)/score. Taking pairs in increasing order of these keys is sampling without
/// replacement in proportion to the scores.
GOKU_DEVICE inline Key candidate_key(Random random, Id u, Id v, double score) {
  return score > 0 ? ordered_bits(random.exponential(edge_item(u, v)) / score) : Key{kNeverChosen};
}

/// A new edge's weight is the smaller of its ends' mean edge weights. An isolated end is ignored.
template <class Reals, class Counts>
GOKU_DEVICE double new_weight(const Reals& degree, const Counts& neighbours, Id u, Id v) {
  return smaller(neighbours[u] > 0 ? degree[u] / neighbours[u] : kInfinity,
                 neighbours[v] > 0 ? degree[v] / neighbours[v] : kInfinity);
}

/// What a node may gain in weighted degree, from the sum of the input's squared degrees.
GOKU_HOST_DEVICE inline double degree_allowance(double squares, Index nodes) {
  return kDegreeAllowance * std::sqrt(squares / double(nodes));
}

/// The weighted degree that balancing aims at: the original degree plus what the node has gained,
/// where the gain counts only up to the allowance.
GOKU_HOST_DEVICE inline double target_degree(double original, double current, double allowance) {
  return larger(original, smaller(current, original + allowance));
}

/// A round of balancing multiplies an edge's weight by this factor for each of the edge's ends.
GOKU_HOST_DEVICE inline double balance_factor(double target, double current) {
  return current > 0 ? std::sqrt(target / current) : 0;
}

inline Index proposals_wanted(double pull, Index pairs) {
  return std::llround(pull * double(pairs));
}

/// Pairs are proposed in the order of these keys: by falling grade (the affinity of their features,
/// as an integer), and among equal grades at random.
GOKU_HOST_DEVICE inline Key proposal_key(Key grade, Random ties, Id u, Id v) {
  return (~grade << 40 | ties.bits(edge_item(u, v)).low >> 24) << 1 >> 1;
}

}  // namespace goku
