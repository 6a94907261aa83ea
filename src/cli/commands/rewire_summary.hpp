#pragma once

#include "cli/summary.hpp"
#include "goku/rewire.hpp"

namespace goku::cli {

/// Adds to `summary` what the rewiring of one graph did, except for the times.
void describe_rewiring(Summary& summary, const Rewired& result);

}  // namespace goku::cli
