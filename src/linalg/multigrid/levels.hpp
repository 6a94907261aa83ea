#pragma once

#include <vector>

#include "linalg/direct/elimination.hpp"
#include "linalg/laplacian.hpp"
#include "linalg/plan.hpp"

namespace goku::GOKU_BACKEND {

/// A graph, less its nodes of low degree, and the way from what remains to the next level.
struct Level {
  Reduction reduction;
  Laplacian laplacian;

  /// Each node's row in the next level, and the transpose. Empty on the last level.
  Buffer<Id> coarse_row;
  Rows group_rows;
  Buffer<Id> group_members;

  /// The last level's grounded inverse, with a row for each of its rows, if it is small enough.
  Buffer<double> inverse;
  Rows inverse_rows;
  /// A bound on its relative error, from the condition number.
  double inverse_error = kInfinity;

  /// The conjugate-gradient steps that the level above spends here.
  int cg_steps = 1;

  [[nodiscard]] Index nodes() const { return reduction.position.size(); }
  [[nodiscard]] Index remaining() const { return laplacian.rows.count; }
};

/// A Laplacian that shares the arrays of `whole`, and may have its numbers in fp32 too.
Laplacian copy_for_level(Backend& backend, const Laplacian& whole, bool with_fp32);

/// Eliminates nodes of low degree until at most `enough` nodes are left, and replaces `edges` by
/// what remains. `whole` is the Laplacian of `edges`, or empty. It is reused if no node goes.
Level make_level(Backend& backend, Edges& edges, bool with_fp32, Index enough,
                 const Laplacian& whole = {});

/// Gives the level the dense inverse of `edges`, its remaining graph, if the weights allow one.
bool try_inverting(Backend& backend, Level& level, const Edges& edges);

/// Adds coarser levels below the only one in `levels`, whose remaining graph is `edges`.
void add_coarse_levels(Backend& backend, Edges edges, const Plan& plan, bool with_fp32,
                       std::vector<Level>& levels);

}  // namespace goku::GOKU_BACKEND
