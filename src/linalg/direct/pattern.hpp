#pragma once

#include <optional>

#include "linalg/direct/factor.hpp"
#include "linalg/direct/fronts.hpp"
#include "linalg/direct/peeling.hpp"

namespace goku::cpu {

/// All of a factor that does not depend on the weights. The peeled nodes have the first rows, and
/// the core's follow: the node that the fronts call j has the row peeled.steps + j.
struct FactorPattern {
  /// Each node's row.
  Buffer<Id> position;
  /// The record of peeling. Its arcs name their nodes by row.
  Peeling peeled;
  Fronts fronts;
};

/// Finds the pattern. The result is empty if the factor would exceed the budget, or if its entries
/// alone would exceed `most_bytes`. A breadth-first search detects most such graphs first, since
/// ordering an expander takes longer than solving with it.
std::optional<FactorPattern> find_pattern(Backend& backend, const Edges& edges,
                                          const FactorBudget& budget, double most_bytes,
                                          const Adjacency* adjacency = nullptr);

/// Whether the graph passes find_pattern()'s breadth-first search, which takes a twentieth of an
/// ordering's time.
bool has_narrow_levels(Backend& backend, const Edges& edges, const FactorBudget& budget);

}  // namespace goku::cpu
