#pragma once

// For tests of the methods that only the CPU has.

#include <map>

#include "goku/methods.hpp"
#include "tests/support/curvatures.hpp"

namespace goku::test {

inline Rewired rewire_on_cpu(const GraphView& graph, const MethodOptions& options,
                             int threads = 1) {
  return rewire(Context({.device = Device::cpu, .threads = threads}), graph, options);
}

/// Each edge, and the step that added it.
using StepsByEdge = std::map<Ends, Id>;

inline StepsByEdge steps_by_edge(const Rewired& result) {
  StepsByEdge out;
  for (Index e = 0; e < result.graph.edges(); ++e) {
    out[{result.graph.sources[e], result.graph.targets[e]}] = result.steps.at(e);
  }
  return out;
}

/// Rewires with a callback that says stop the `nth` time that it hears of `step`.
inline void cancel_at(const GraphView& graph, const MethodOptions& options, std::string_view step,
                      int nth) {
  const auto callback = [&](const Progress& now) { return now.step != step || --nth > 0; };
  rewire(Context({.device = Device::cpu, .progress = callback}), graph, options);
}

}  // namespace goku::test
