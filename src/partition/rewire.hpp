#pragma once

#include "partition/input.hpp"
#include "partition/similarity.hpp"
#include "rewire/step_clock.hpp"

namespace goku::cpu::partition {

/// GOKU's default method on a partitioned graph, by the rough steps of docs/method.md. `clock` has
/// been running since the graph was read.
Rewired rewire(const PartedInput& input, const SharedFeatures& features,
               const RewireOptions& options, const StepClock& clock);

}  // namespace goku::cpu::partition
