#pragma once

#include "goku/methods.hpp"
#include "rewire/rewiring.hpp"
#include "rewire/step_clock.hpp"

namespace goku::GOKU_BACKEND {

/// The whole method, which measures its own draws. The weights are 1.
Rewiring swap_edges(Backend& backend, const InputGraph& input, const SwapOptions& options,
                    StepClock clock);

}  // namespace goku::GOKU_BACKEND
