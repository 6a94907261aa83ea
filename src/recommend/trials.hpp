#pragma once

#include <functional>
#include <memory>

#include "recommend/predictor.hpp"

namespace goku {

/// Where the parts of a recommendation run.
struct TrialDevices {
  /// The options of a CPU context, which reduces the features.
  ContextOptions host;
  /// Rewires the input.
  std::function<Rewired(const MethodOptions&)> rewire;
  /// Takes the input and its data to the device of the trials.
  std::function<std::unique_ptr<Predictor>(const TrialData&)> make_predictor;
};

/// Tries each candidate under each network, and recommends one. The options are in range.
Recommendation run_trials(const TrialDevices& devices, const GraphView& graph, const Task& task,
                          const RecommendOptions& options);

}  // namespace goku
