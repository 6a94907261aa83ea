#pragma once

// What the command adds to the result of a method other than GOKU.

#include <cstdint>

#include "cli/job.hpp"
#include "goku/rewire.hpp"

namespace goku::cli {

/// The input's edges, and then the new ones in the order of their addition.
Rewired in_order_of_addition(const Rewired& result);

/// Measures total resistance, and warns if the components changed, as GOKU does for itself.
void verify_rival(Job& job, const GraphView& input, std::uint64_t seed, Rewired& result);

}  // namespace goku::cli
