#pragma once

#include <vector>

#include "linalg/direct/elimination.hpp"
#include "linalg/laplacian.hpp"
#include "linalg/plan.hpp"

namespace goku::GOKU_BACKEND {

/// A graph with its nodes of low degree eliminated, and the map from the remaining nodes to the
/// next level.
struct Level {
  Reduction reduction;
  Laplacian laplacian;

  /// Each remaining node's row in the next level, and for each row of the next level the nodes that
  /// map to it. All three are empty on the last level.
  Buffer<Id> coarse_row;
  Rows group_rows;
  Buffer<Id> group_members;

  /// The dense grounded inverse of the last level, if that level is small enough. `inverse_rows`
  /// describes its rows for sum_rows().
  Buffer<double> inverse;
  Rows inverse_rows;
  /// A bound on the relative error of `inverse`, from the condition number.
  double inverse_error = kInfinity;

  /// How many conjugate-gradient steps are taken on this level for each visit from the level above.
  int cg_steps = 1;

  [[nodiscard]] Index nodes() const { return reduction.position.size(); }
  [[nodiscard]] Index remaining() const { return laplacian.rows.count; }
};

/// A Laplacian that shares the arrays of `whole`, and may have its numbers in fp32 too.
Laplacian copy_for_level(Backend& backend, const Laplacian& whole, bool with_fp32);

/// Eliminates nodes of low degree until at most `enough` nodes are left, and replaces `edges` by
/// what remains. `whole` is the Laplacian of `edges`, or empty. It is reused if no node is
/// eliminated.
Level make_level(Backend& backend, Edges& edges, bool with_fp32, Index enough,
                 const Laplacian& whole = {});

/// Gives the level the dense inverse of `edges`, its remaining graph, if the weights allow one.
bool try_inverting(Backend& backend, Level& level, const Edges& edges);

/// Adds coarser levels below the only one in `levels`, whose remaining graph is `edges`.
void add_coarse_levels(Backend& backend, Edges edges, const Plan& plan, bool with_fp32,
                       std::vector<Level>& levels);

}  // namespace goku::GOKU_BACKEND
