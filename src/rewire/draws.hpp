#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "analysis/resistance/verifier.hpp"
#include "graph/adjacency.hpp"
#include "rewire/goku/budget.hpp"
#include "rewire/rewiring.hpp"
#include "rewire/step_clock.hpp"

namespace goku::GOKU_BACKEND {

/// One try of a method at a better graph.
struct Draw {
  /// The graph, with the input as its source. It is empty if the try found nothing to change.
  std::optional<Derived> output = std::nullopt;
  /// Set by a try that found nothing to change, if no further try should be made.
  bool gives_up = false;
  /// How to set up the output's solver.
  Workload workload = kSolvesAfterRewiring;
  /// The output's components, where they may differ from the input's.
  std::optional<Components> components = std::nullopt;
  /// The output's adjacency lists, if the method has made them.
  std::optional<Adjacency> adjacency = std::nullopt;
};

/// A call of a method that draws graphs at random until total resistance falls.
class Draws {
 public:
  /// `clock` has been running since the graph was read.
  Draws(Backend& backend, const InputGraph& input, const Components& components, StepClock clock);

  /// Ends the current step and starts another, for the progress callback and the report's times.
  /// The call does not wait for a GPU, so a step's last kernels may be timed as part of the next
  /// step.
  void begin(const char* step);

  /// Calls draw(0), draw(1) and so on, within the budget, and returns the first output that the
  /// verifier accepts. If the budget does not require an improvement, any output is accepted. If no
  /// output is accepted, the input is returned.
  Rewiring run(const Budget& budget, const std::function<Draw(int)>& draw);

  RewireReport report;
  /// Null if total resistance is not to be measured.
  std::unique_ptr<Verifier> verifier;

 private:
  Rewiring finish(const Derived& output);

  Backend& backend_;
  const InputGraph& input_;
  Components components_;
  StepClock clock_;
  const char* step_ = "graph";
};

}  // namespace goku::GOKU_BACKEND
