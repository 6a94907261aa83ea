#pragma once

// GOKU's steps, as plainly as they can be written. They draw the same random numbers as the
// backends.

#include "goku/rewire.hpp"
#include "reference/densify.hpp"
#include "reference/sample.hpp"
#include "rewire/protection.hpp"

namespace goku::reference {

Protection count_protected(Network graph);

void balance(const Network& original, Network& graph);

Rewired rewire(const GraphView& view, const RewireOptions& options);

}  // namespace goku::reference
