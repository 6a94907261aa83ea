#pragma once

#include <vector>

#include "linalg/direct/peeling.hpp"

namespace goku::cpu {

struct CoreOrder {
  /// The nodes in their order of elimination.
  std::vector<Id> nodes;
  /// Σ d·(d + 1) over the degrees that the nodes have when they are eliminated. Arcs to hubs do not
  /// count here.
  double flops = 0;
  /// The longest list that AMD was given. AMD scans a list whenever a node in the list leaves.
  Index longest_list = 0;
};

/// An order with little fill, by AMD. Hubs come last, in an order of their own.
CoreOrder order_core(Backend& backend, const Core& core);

}  // namespace goku::cpu
