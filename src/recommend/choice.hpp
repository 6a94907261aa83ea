#pragma once

// From the trials' scores to their intervals, and to the one trial that is recommended.

#include <vector>

#include "core/types.hpp"
#include "goku/recommend.hpp"

namespace goku {

/// A trial, with each labelled node's score in it.
struct ScoredTrial {
  Trial trial;
  std::vector<double> scores;
};

/// The t that Student's distribution exceeds with the probability `tail`. From 19 degrees of
/// freedom on, and for tails from 1e-4 to 0.5, it is within 0.1%.
double student_quantile(double tail, Index freedom);

/// Fills in each trial's score, gain and interval, and returns the position of the trial to
/// recommend. Each network must have a trial called "none", and `trials` must start with that trial
/// of the simplest network.
Index choose_trial(std::vector<ScoredTrial>& trials);

}  // namespace goku
