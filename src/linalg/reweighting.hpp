#pragma once

// New weights for a System on the same edges. A factor's order and the rounds of elimination are
// exact at any weights. Aggregates and the choice of Jacobi suit the weights that they were made
// for, and are kept while the weights stay near those. If each weight has been multiplied by
// between a and b, then so have xᵀLx and xᵀDx for every x, on every level. So the spectral gap and
// the quality of the aggregates have fallen by at most b/a, which is called the drift.

#include <optional>
#include <string_view>
#include <vector>

#include "goku/error.hpp"
#include "linalg/multigrid/level_recipe.hpp"
#include "linalg/system.hpp"

namespace goku::GOKU_BACKEND {

/// What one System of the default Workload needs to take new weights. It is empty until the first
/// of them, so a solver that gets none pays nothing.
class Reweighting {
 public:
  /// Makes `system` that of these weights, one for each of its edges. It writes to no array that a
  /// copy of the system, or of this, may share.
  void apply(Backend& backend, const Buffer<double>& weights, System& system);

  /// Returns solve(). If that does not converge with what was kept, it sets the system up afresh
  /// and tries again, so that new weights fail only where a new solver would.
  template <class Solve>
  auto or_afresh(Backend& backend, System& system, const Solve& solve) {
    if (!recipes_.empty()) {
      try {
        return solve();
      } catch (const ConvergenceError&) {
        backend.solves = {};
        backend.solves.note_fallback(
            "a fresh set-up, since a solve did not converge with the kept one");
        set_up_afresh(backend, system);
      }
    }
    return solve();
  }

 private:
  /// These return why the system cannot be kept, or nothing. It has the new weights in its edges.
  std::string_view try_keeping(Backend& backend, System& system);
  std::string_view try_keeping_levels(Backend& backend, const Plan& plan, System& system);
  void set_up_afresh(Backend& backend, System& system);

  /// The weights for which the aggregates were chosen, or at which Jacobi's gap was shown.
  Buffer<double> chosen_for_;
  std::optional<Adjacency> adjacency_;
  /// One for each level. That of a first level that is the whole graph is empty.
  std::vector<LevelRecipe> recipes_;
};

}  // namespace goku::GOKU_BACKEND
