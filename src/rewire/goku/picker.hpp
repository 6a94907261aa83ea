#pragma once

// Picks items at random in proportion to their propensities.

#include "backend/backend.hpp"

namespace goku::GOKU_BACKEND {

/// Finds items by a binary search in the partial sums. The table `start` holds the item at every
/// multiple of 2^shift, which narrows the search to a step or two.
struct Picker {
  /// The partial sums of the propensities. They are integers, since a parallel floating-point scan
  /// does not give the same result on every run.
  Buffer<Index> sums;
  /// The last of the sums. If it is 0, nothing can be picked.
  Index total = 0;
  int shift = 0;
  Buffer<Index> start = {};

  /// Maps a uniform number to a target: a value in the range of the sums of the items [begin, end).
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
