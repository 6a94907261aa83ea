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

inline Index proposals_wanted(double pull, Index pairs) {
  return std::llround(pull * double(pairs));
}

/// Pairs are proposed in the order of these keys: by falling grade, and then at random.
GOKU_HOST_DEVICE inline Key proposal_key(Key grade, Random ties, Id u, Id v) {
  return (~grade << 40 | ties.bits(edge_item(u, v)).low >> 24) << 1 >> 1;
}

}  // namespace goku
