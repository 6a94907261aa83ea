#pragma once

// Exact resistances by running an elimination backwards, as in Takahashi's selected inversion.
// A node that left with the shares p to its neighbours has, to any node j that stayed,
//
//   R_uj = 1/d_u + Σ_k p_k·R_kj − Σ_{k<l} p_k·p_l·R_kl,
//
// and its neighbours were then joined to each other, so their resistances are known by then.

#include "graph/components.hpp"
#include "linalg/direct/elimination.hpp"

namespace goku::GOKU_BACKEND {

/// The resistance of each edge, or NaN where that depends on the nodes that elimination leaves.
Buffer<double> resistances_by_elimination(Backend& backend, const Edges& edges);

/// The total resistance of the graph that `reduction` was made from. `core_inverse` is the grounded
/// inverse of the graph that the reduction left.
double total_by_elimination(Backend& backend, const Reduction& reduction,
                            const Buffer<double>& core_inverse, const Components& components);

}  // namespace goku::GOKU_BACKEND
