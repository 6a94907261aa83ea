#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "linalg/direct/elimination.hpp"
#include "linalg/direct/factor.hpp"
#include "linalg/laplacian.hpp"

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

/// A dense inverse of this many nodes takes some milliseconds.
inline constexpr Index kMaxExactNodes = 256;

/// How much solving there will be. The more, the more set-up it repays.
enum class Demand : std::uint8_t {
  /// As the next, where a factor is known to be dear.
  unfactored,
  /// A panel or two of rough solves, on a graph that has just been given random edges.
  once,
  rough,
  precise,
  /// A hundred precise solves or more.
  many,
};

FactorBudget budget_for(Demand demand);

/// A Laplacian, set up once for any number of solves. Nothing in it changes afterwards, so a
/// solve's result does not depend on the solves before it.
struct Hierarchy {
  /// Where there is one, solves are exact, and there are no levels.
  std::shared_ptr<const Factor> factor;
  std::vector<Level> levels;
  /// What the first level's elimination left, if it has at most kMaxExactNodes nodes.
  std::optional<Edges> small_core;
  /// Where it is positive, it bounds the spectrum of D⁻¹L from below, and Jacobi is enough.
  double jacobi_gap = 0;
  /// Whether the weights suit fp32.
  bool suits_fp32 = false;
  /// Whether they span so much that a library's Dx − Ax would cancel the flow across a faint edge.
  bool has_weak_cuts = false;
  /// A solver whose panels have wider rows than this takes its columns one at a time.
  double panel_row_bytes = kInfinity;

  /// Each node's row in a solver's panels.
  Buffer<Id> position;
};

/// A factor if it is cheap, and otherwise multigrid.
/// `whole` is the graph's Laplacian, where the caller has it; it serves if no node is eliminated.
Hierarchy build_hierarchy(Backend& backend, const Edges& edges, Demand demand,
                          const Laplacian* whole = nullptr);

/// The same, where a factor has been ruled out already.
Hierarchy build_multigrid(Backend& backend, Edges edges, Demand demand,
                          const Laplacian* whole = nullptr);

/// To be sure of all of a gap would take without end where an eigenvalue lies at its edge.
inline constexpr double kSureShareOfGap = 0.3;

/// False if D⁻¹L shows an eigenvalue in (0, gap). True means that it has none below kSureShareOfGap
/// of that, and errs with a probability of about 1%.
bool has_gap(Backend& backend, const Edges& edges, const Laplacian& laplacian, double gap);

}  // namespace goku::GOKU_BACKEND
