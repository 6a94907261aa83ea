#pragma once

#include "graph/similarity.hpp"
#include "rewire/rewiring.hpp"
#include "rewire/step_clock.hpp"

namespace goku::GOKU_BACKEND {

/// `clock` has been running since the graph was read.
Rewiring rewire(Backend& backend, const InputGraph& input, const FeatureTable& features,
                const RewireOptions& options, const StepClock& clock = {});

}  // namespace goku::GOKU_BACKEND
