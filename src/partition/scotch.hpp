#pragma once

#include "partition/input.hpp"

namespace goku::cpu::partition {

/// Lets PT-Scotch divide the nodes so that few edges are cut, renumbers them so that each rank's
/// are consecutive again, and moves the edges to their new homes. A node weighs `node_cost` more
/// than its number of neighbours.
void repartition(PartedInput& input, double node_cost);

}  // namespace goku::cpu::partition
