#pragma once

#include <vector>

#include "graph/adjacency.hpp"
#include "linalg/direct/factor.hpp"

namespace goku::cpu {

/// An order in which to eliminate the nodes with little fill, by AMD. It is empty if the
/// factorisation would exceed the budget. Most such graphs are told by a search, since
/// ordering an expander takes longer than solving with it.
std::vector<Id> order_for_elimination(Backend& backend, const Adjacency& graph,
                                      const FactorBudget& budget);

}  // namespace goku::cpu
