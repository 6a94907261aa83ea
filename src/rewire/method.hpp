#pragma once

#include "goku/methods.hpp"
#include "graph/similarity.hpp"
#include "rewire/edit.hpp"
#include "rewire/rewiring.hpp"
#include "rewire/step_clock.hpp"

namespace goku::GOKU_BACKEND {

/// A method specialises this in a file of its own. The options are in range, and the weights are 1.
template <class Options>
Edit apply(Backend& backend, const Edges& edges, const FeatureTable& table, const Options& options);

/// Scores within this share of the best are tied, and the smallest pair of nodes wins.
inline constexpr double kTie = 1e-9;

/// Whether the method measures total resistance. A batch measures less by default.
bool verifies(const MethodOptions& options, bool in_batch);

/// Runs any method that the backend has, and measures its result. `clock` has been running since
/// the graph was read.
Rewiring run_method(Backend& backend, const InputGraph& input, const FeatureTable& features,
                    const MethodOptions& options, bool in_batch, const StepClock& clock = {});

Buffer<Id> edge_types(Backend& backend, const MethodOptions& options, const Buffer<Id>& steps);

}  // namespace goku::GOKU_BACKEND
