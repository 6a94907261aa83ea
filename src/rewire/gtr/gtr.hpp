#pragma once

// Greedy total resistance (Black, Wan, Nayyeri and Wang, 2023). With M = L⁺, b = e_u − e_v and
// z = Mb, a pair scores ‖z‖²/(1 + bᵀz), and adding its edge subtracts zzᵀ/(1 + bᵀz) from M.

#include <vector>

#include "analysis/resistance/gain_sketch.hpp"

namespace goku::GOKU_BACKEND {

/// Sets x to the columns of M for 16 nodes. A node that is kNone gets a column of zeros.
void solve_for_nodes(Backend& backend, const System& system, PanelSolver<double, 16>& solver,
                     const Buffer<Id>& nodes, double tolerance, const Panel<double, 16>& x);

/// The pairs to add, in order. There are fewer than `steps` once every component is complete.
std::vector<NodePair> choose_exactly(Backend& backend, const Edges& edges, Index steps);
std::vector<NodePair> choose_by_sketch(Backend& backend, const Edges& edges, Index steps, Key seed);

}  // namespace goku::GOKU_BACKEND
