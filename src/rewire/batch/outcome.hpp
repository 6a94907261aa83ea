#pragma once

#include "core/types.hpp"

namespace goku::GOKU_BACKEND {

/// What became of one graph of a batch.
struct Outcome {
  double before = 0;
  double after = 0;
  Id edges = 0;
  Id added_nodes = 0;
  bool unchanged = false;
  bool improved = false;
  /// Whether the graph has a warning, other than the warning that it is unchanged.
  bool warned = false;
  Id degree_gain = 0;
  /// The standard errors of `before` and `after`.
  double error_before = 0;
  double error_after = 0;
  /// Only the dense path sets these: the input's components, how many graphs were drawn, and
  /// whether any of them differed from the input.
  Id components = 0;
  int draws = 0;
  bool tried = false;
};

}  // namespace goku::GOKU_BACKEND
