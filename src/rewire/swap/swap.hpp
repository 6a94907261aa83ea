#pragma once

#include "goku/methods.hpp"
#include "rewire/rewiring.hpp"
#include "rewire/step_clock.hpp"

namespace goku::GOKU_BACKEND {

/// Runs the method `swap`, including the measurement of total resistance after each draw. All
/// weights must be 1.
Rewiring swap_edges(Backend& backend, const InputGraph& input, const SwapOptions& options,
                    StepClock clock);

}  // namespace goku::GOKU_BACKEND
