#pragma once

// Picks items at random in proportion to their propensities.

#include "backend/backend.hpp"

namespace goku::GOKU_BACKEND {

/// A table of where each 2^shift of the sums starts leaves the binary search a step or two.
struct Picker {
  /// The partial sums of the propensities. They are integers, since a parallel floating-point scan
  /// does not repeat.
  Buffer<Index> sums;
  /// The last of the sums. If it is 0, nothing can be picked.
  Index total = 0;
  int shift = 0;
  Buffer<Index> start = {};

  /// The point of the sums that a uniform number picks, among the items in [begin, end).
  [[nodiscard]] GOKU_DEVICE Index target(Index begin, Index end, double uniform) const {
    const Index span = sums[end] - sums[begin];
    return sums[begin] + smaller(Index(uniform * double(span)), span - 1);
  }
};

Picker make_picker(Backend& backend, const Buffer<double>& propensity);

/// The node at each target, where item i stands for members[i].
Buffer<Id> pick_nodes(Backend& backend, const Picker& picker, const Buffer<Id>& members,
                      const Buffer<Index>& targets);

}  // namespace goku::GOKU_BACKEND
