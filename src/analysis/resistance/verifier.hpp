#pragma once

#include "goku/rewire.hpp"
#include "linalg/system.hpp"

namespace goku::GOKU_BACKEND {

struct Verdict {
  ResistanceChange change;
  /// Whether total resistance fell by more than rounding and the probes' noise could explain.
  bool fell;
};

/// Compares the total resistance of each graph that a rewiring draws with that of its input.
class Verifier {
 public:
  virtual ~Verifier() = default;

  /// `known` must have the output's components. `workload` says how to set up the output's solver.
  virtual Verdict judge(const Edges& output, const Workload& workload, const KnownParts& known) = 0;
  /// A change of zero from the input's total, for a rewiring that returns its input.
  virtual ResistanceChange unchanged() = 0;
};

}  // namespace goku::GOKU_BACKEND
