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
  /// Its arcs lead to rows.
  Peeling peeled;
  Fronts fronts;
};

/// Empty if the factor would exceed the budget, or its entries alone `most_bytes`. Most such graphs
/// are told by a search, since ordering an expander takes longer than solving with it.
std::optional<FactorPattern> find_pattern(Backend& backend, const Edges& edges,
                                          const FactorBudget& budget, double most_bytes,
                                          const Adjacency* adjacency = nullptr);

/// Whether the graph passes that search, which takes a twentieth of an ordering's time.
bool has_narrow_levels(Backend& backend, const Edges& edges, const FactorBudget& budget);

}  // namespace goku::cpu
