#pragma once

// GOKU's formulas, which the sparse and the dense path share. The reference takes only the
// constants, and the rules for ties.

#include <cmath>

#include "core/random.hpp"

namespace goku {

/// More rounds over-shrink some weights.
inline constexpr int kBalanceRounds = 3;
/// The gain in weighted degree that a node keeps through balancing, as a share of the RMS degree.
/// With none, a leaf pays for its new edges with the one to its hub, and on a graph of hubs and
/// leaves total resistance rises.
inline constexpr double kDegreeAllowance = 0.01;
/// The RMS relative error of the resistances that rewiring samples by. The sample's own noise is
/// far larger.
inline constexpr double kRewireResistanceError = 0.09;
/// γ: at a pull of 1, the edge of most alike ends scores e^γ times what the least alike does.
inline constexpr double kFullSharpness = 12;

/// A node's weight as the end of a candidate: (1 + |f_u|/mean |f|)/(deg u)². A later round makes up
/// for a few nodes having had nearly all of that, so there the weights are equal.
GOKU_HOST_DEVICE inline double propensity_of(double f_u, double mean, Id degree, int round) {
  if (round > 0) return 1;
  return (1 + (mean > 0 ? larger(f_u, -f_u) / mean : 0)) / square(double(degree));
}

/// Ends whose f differ by only rounding are twins, and get no edge.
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

/// Exp(1)/score. The order of these is that of sampling without replacement in proportion to the
/// scores.
GOKU_DEVICE inline Key candidate_key(Random random, Id u, Id v, double score) {
  return score > 0 ? ordered_bits(random.exponential(edge_item(u, v)) / score) : Key{kNeverChosen};
}

/// A new edge weighs the smaller of its ends' mean weights. An isolated end has none.
template <class Reals, class Counts>
GOKU_DEVICE double new_weight(const Reals& degree, const Counts& neighbours, Id u, Id v) {
  return smaller(neighbours[u] > 0 ? degree[u] / neighbours[u] : kInfinity,
                 neighbours[v] > 0 ? degree[v] / neighbours[v] : kInfinity);
}

/// What a node may gain in weighted degree, from the sum of the input's squared degrees.
GOKU_HOST_DEVICE inline double degree_allowance(double squares, Index nodes) {
  return kDegreeAllowance * std::sqrt(squares / double(nodes));
}

/// The degree that balancing aims at: the original one, and what the node has gained, up to the
/// allowance.
GOKU_HOST_DEVICE inline double target_degree(double original, double current, double allowance) {
  return larger(original, smaller(current, original + allowance));
}

/// Each end of an edge scales its weight by this.
GOKU_HOST_DEVICE inline double balance_factor(double target, double current) {
  return current > 0 ? std::sqrt(target / current) : 0;
}

inline Index proposals_wanted(double pull, Index pairs) {
  return std::llround(pull * double(pairs));
}

/// Pairs are proposed in the order of these keys: by falling grade, and then at random.
GOKU_HOST_DEVICE inline Key proposal_key(Key grade, Random ties, Id u, Id v) {
  return (~grade << 40 | ties.bits(edge_item(u, v)).low >> 24) << 1 >> 1;
}

}  // namespace goku
