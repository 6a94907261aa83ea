#pragma once

#include "linalg/cg/bounded.hpp"

namespace goku::GOKU_BACKEND {

struct ProbeSolution {
  /// L⁺b, less its mean on each component.
  ProbePanel x;
  /// By how much Σ bᵀx may fall short of Σ bᵀL⁺b. It is 0 unless the solve was a bounded one.
  double slack = 0;
};

/// Solves roughly for four columns, each of which sums to 0 on every component. It works on any of
/// the solver's paths. If `system` has a forest and Jacobi turns out too slow, `system` is
/// permanently replaced by a multigrid one.
ProbeSolution solve_probes(Backend& backend, System& system, const ProbePanel& b,
                           EnergyError error);

}  // namespace goku::GOKU_BACKEND
