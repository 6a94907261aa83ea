#pragma once

// GOKU's steps, as plainly as they can be written. They draw the same random numbers as the
// backends.

#include "goku/rewire.hpp"
#include "reference/densify.hpp"
#include "reference/sample.hpp"

namespace goku::reference {

void balance(const Network& original, Network& graph);

Rewired rewire(const GraphView& view, const RewireOptions& options);

}  // namespace goku::reference
