#pragma once

#include "cli/summary.hpp"
#include "goku/rewire.hpp"

namespace goku::cli {

/// Adds what the rewiring of one graph did, but for its times.
void describe_rewiring(Summary& summary, const Rewired& result);

}  // namespace goku::cli
