#pragma once

#include "goku/methods.hpp"
#include "graph/similarity.hpp"
#include "rewire/edit.hpp"
#include "rewire/rewiring.hpp"
#include "rewire/step_clock.hpp"

namespace goku::GOKU_BACKEND {

/// Each method specialises this function in a file of its own. The options are in range, and all
/// weights are 1 unless the method's traits say otherwise. A method that removes edges must keep
/// the protected ones.
template <class Options>
Edit apply(Backend& backend, const InputGraph& input, const FeatureTable& table,
           const Options& options);

/// Scores within this share of the best are tied, and the smallest pair of nodes wins.
inline constexpr double kTie = 1e-9;

/// Whether the method measures total resistance. In a batch, fewer methods do so by default.
bool verifies(const MethodOptions& options, bool in_batch);

/// Runs any method that the backend has, and measures its result. `clock` has been running since
/// the graph was read.
Rewiring run_method(Backend& backend, const InputGraph& input, const FeatureTable& features,
                    const MethodOptions& options, bool in_batch, const StepClock& clock = {});

/// Throws InputError if the protected edges leave the method nothing to do. If the graphs of a
/// batch are divided among ranks, `parts` holds those ranks.
void check_freedom(Backend& backend, const InputGraph& input, const MethodOptions& options,
                   Ranks* parts = nullptr);

/// Each edge's type, by the rule in the method's traits.
Buffer<Id> edge_types(Backend& backend, const MethodOptions& options, const Edges& edges,
                      const Buffer<Id>& steps, const AddedNodes& nodes);

}  // namespace goku::GOKU_BACKEND
