#pragma once

// New weights for a System on the same edges. A factor's order and the rounds of elimination are
// exact at any weights. Aggregates and the choice of Jacobi suit the weights that they were made
// for, and are kept while the weights stay near those. If each weight has been multiplied by a
// factor between a and b, then so have xᵀLx and xᵀDx for every x, on every level. So the spectral
// gap and the quality of the aggregates have fallen by at most the factor b/a, which is called the
// drift.

#include <optional>
#include <string_view>
#include <vector>

#include "goku/error.hpp"
#include "linalg/multigrid/level_recipe.hpp"
#include "linalg/system.hpp"

namespace goku::GOKU_BACKEND {

/// The data that one System of the default Workload needs in order to take new weights. It stays
/// empty until the first new weights arrive, so a solver that never gets any pays nothing.
class Reweighting {
 public:
  /// Gives `system` these weights, one for each of its edges. It writes to no array that a copy of
  /// the system, or of this Reweighting, may share.
  void apply(Backend& backend, const Buffer<double>& weights, System& system);

  /// Returns solve(). If the solve does not converge with the set-up that was kept from earlier
  /// weights, the system is set up afresh and the solve is tried again. So new weights fail only
  /// where a new solver would.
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
  /// These return why the system's set-up cannot be kept, or an empty string if it was kept.
  /// `system.edges` must already have the new weights.
  std::string_view try_keeping(Backend& backend, System& system);
  std::string_view try_keeping_levels(Backend& backend, const Plan& plan, System& system);
  void set_up_afresh(Backend& backend, System& system);

  /// The weights for which the aggregates were chosen, or at which Jacobi's gap was shown.
  Buffer<double> chosen_for_;
  std::optional<Adjacency> adjacency_;
  /// A recipe for each level. The first level's recipe is empty if that level is the whole graph.
  std::vector<LevelRecipe> recipes_;
};

}  // namespace goku::GOKU_BACKEND
