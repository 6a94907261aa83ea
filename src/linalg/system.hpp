#pragma once

#include <any>
#include <memory>
#include <optional>
#include <vector>

#include "goku/solver_report.hpp"
#include "graph/adjacency.hpp"
#include "graph/breadth_first.hpp"
#include "graph/components.hpp"
#include "linalg/direct/factor.hpp"
#include "linalg/multigrid/levels.hpp"
#include "linalg/plan.hpp"

namespace goku::GOKU_BACKEND {

/// A graph's Laplacian, set up once for any number of solves, which every step of a call shares.
/// A solve changes nothing in it, so a solve's result does not depend on the solves before it.
/// A PanelSolver holds the working memory of the solves.
struct System {
  Edges edges;
  Components components;
  /// The whole Laplacian, in the graph's own node order. Only a precise workload has it.
  Laplacian laplacian = {};

  /// Where there is a factor, solves are exact, and there are no levels.
  std::shared_ptr<const Factor> factor = nullptr;
  /// The graph with its nodes of low degree eliminated, and then the coarser graphs of multigrid.
  std::vector<Level> levels = {};
  /// If positive, a lower bound on the non-zero eigenvalues of D⁻¹L, and Jacobi's preconditioner is
  /// used without multigrid.
  double jacobi_gap = 0;
  /// Where there is a forest, it spans the first level, and only solve_probes() can solve.
  std::optional<SearchForest> forest = std::nullopt;
  /// What the first level's elimination left, if that has at most kMaxExactNodes nodes.
  std::optional<Edges> small_core = std::nullopt;

  /// Whether solves may try fp32 first.
  bool suits_fp32 = false;
  /// Whether the weights span so much that a library's Dx − Ax would cancel the flow across a
  /// faint edge.
  bool has_weak_cuts = false;
  /// A solver whose panels have wider rows than this takes its columns one at a time.
  double panel_row_bytes = kInfinity;
  /// Each node's row in a solver's panels.
  Buffer<Id> position = {};
  /// If this is not null, solve_checked() leaves its last PanelSolver here for the next solve. The
  /// System must then not be moved, since that solver refers to it.
  std::shared_ptr<std::any> kept_solver = nullptr;

  [[nodiscard]] LaplacianMatrix<double> matrix() const { return laplacian.as<double>(); }
  [[nodiscard]] SolverPath path() const;
  /// A solver that has to take a wide panel one column at a time does so in fp64.
  [[nodiscard]] bool has_room_for_fp32() const { return panel_row_bytes >= 16 * sizeof(float); }
  /// Rules out fp32 if the weights span a wide range. It is for the paths on which no measured
  /// spectral gap shows that the graph has no weak cuts.
  void allow_for_weak_cuts(const Plan& plan) {
    has_weak_cuts = plan.has_wide_weights;
    suits_fp32 = suits_fp32 && !has_weak_cuts;
  }
  /// Records the path for the report of the current call.
  void note_in(SolverLog& log) const;
};

/// What a caller has found out about a graph already, so that make_system() need not.
struct KnownParts {
  const Components* components = nullptr;
  const Laplacian* laplacian = nullptr;
  const Adjacency* adjacency = nullptr;
  std::optional<WeightRange> weights = std::nullopt;
};

/// Chooses the solver's path for this workload, and sets it up.
System make_system(Backend& backend, const Edges& edges, const Workload& workload = {},
                   const KnownParts& known = {});

/// A factor within the budget, for a caller that has a better way than a System if no factor is
/// cheap. It is null if the factor would cost more, and always on a GPU.
std::shared_ptr<const Factor> factor_if_cheap(Backend& backend, const Edges& edges,
                                              const FactorBudget& budget,
                                              const Adjacency* adjacency = nullptr);

}  // namespace goku::GOKU_BACKEND
