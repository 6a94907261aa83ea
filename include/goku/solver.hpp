#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "goku/array.hpp"
#include "goku/context.hpp"
#include "goku/graph.hpp"
#include "goku/solver_report.hpp"

namespace goku {

namespace detail {
template <Memory M>
class Solver;
}

/// The boundary conditions of a solver: a ground, fixed nodes, or both. Its arrays are in the same
/// memory as the graph's.
struct Boundary {
  /// A number d for each node, from 0 to kMaxWeight, which makes the system (L + diag(d))x = b. It
  /// is the weight of an edge to the ground, where x is 0. A d under kMinWeight counts as 0.
  RealPointer ground = nullptr;
  /// Distinct nodes at which x is given, by SolveOptions::values. Their equations are dropped.
  IndexPointer fixed = nullptr;
  /// The length of `fixed`.
  std::int64_t fixed_count = 0;
};

/// The options of one solve.
struct SolveOptions {
  /// The largest ‖b − Lx‖₂/‖b‖₂ of any column, from 1e-14 to 0.1.
  double tolerance = 1e-8;
  /// Stop after this many steps, and return what has been reached, with a warning.
  std::optional<std::int64_t> max_iterations = std::nullopt;
  /// A first guess at x, in the shape and the memory of b. Null is 0.
  RealPointer start = nullptr;
  /// The x of the fixed nodes, in the memory of b: a row for each, in the order of Boundary::fixed,
  /// with as many columns as b. Null is 0.
  RealPointer values = nullptr;
};

/// The solutions of Lx = b. With a Boundary, L and b in the residual are those of the equations for
/// the nodes that are not fixed, with the fixed values moved to the right-hand side.
template <Memory M>
struct BasicSolution {
  /// A column for each column of b. Each sums to 0 on every component that has no ground or fixed
  /// node.
  BasicMatrix<M> x;
  /// The most conjugate-gradient steps that a column took; 0 where elimination was enough.
  int iterations = 0;
  /// The largest ‖b − Lx‖₂/‖b‖₂, recomputed from x in fp64. It exceeds the tolerance only where
  /// rounding x to fp64 forces it to, or at `max_iterations`, and then a warning says so.
  double residual = 0;
  std::vector<std::string> warnings;
  SolverReport solver = {};
};

using Solution = BasicSolution<Memory::host>;
using DeviceSolution = BasicSolution<Memory::device>;

/// A solver for one graph's Laplacian, which is set up once and applied any number of times. It
/// copies what it needs of the graph, and keeps its context alive. A call on the solver counts as a
/// call on that context, which serves one call at a time.
template <Memory M>
class BasicLaplacianSolver {
 public:
  BasicLaplacianSolver(const Context& context, const BasicGraphView<M>& graph,
                       const Boundary& boundary = {});

  /// Solves Lx = b for each column of `b`, which has a row for each node. Throws InputError for a
  /// column that is not finite, or does not sum to 0 on every component, to within rounding or a
  /// quarter of the tolerance. A component with any ground or fixed node takes any b. The rows of
  /// fixed nodes are not read.
  [[nodiscard]] BasicSolution<M> solve(const BasicMatrixView<M>& b,
                                       const SolveOptions& options = {}) const;

  /// Each pair's effective resistance, to 1e-9 relative, by one solve; infinite across components.
  /// With a Boundary, current may also flow through the ground, of which the fixed nodes are part.
  [[nodiscard]] Array<double, M> resistances(const BasicPairsView<M>& pairs) const;

  /// Gives the same edges new weights. Pass one weight for each edge that the graph listed, in the
  /// same memory as the graph. The graph's rule for duplicates merges them, and the Boundary stays.
  /// The solver keeps its structure unless the weights no longer suit it. It then sets itself up
  /// afresh, and the report has 1 in `setups` and the reason in `fallback`.
  ///
  /// Throws InputError for a wrong length, a weight that the constructor would refuse, or an entry
  /// that changes from 0 or to 0. After any error the solver is as it was. Copies of the solver
  /// keep their weights.
  ///
  /// The first call after a set-up builds tables of where each weight goes. They take 8 bytes an
  /// edge with a factor, and otherwise up to about 45 for each edge of each multigrid level and 50
  /// for each eliminated node. Until then a solver keeps only the order of the listed edges, at 5
  /// bytes for each and 4 for each distinct edge, or 12 with a Boundary.
  SolverReport set_weights(std::span<const double> weights);
  SolverReport set_weights(std::span<const float> weights);

  /// Warnings about the graph, one sentence each.
  [[nodiscard]] const std::vector<std::string>& warnings() const;

 private:
  std::shared_ptr<detail::Solver<M>> solver_;
};

using LaplacianSolver = BasicLaplacianSolver<Memory::host>;
using DeviceLaplacianSolver = BasicLaplacianSolver<Memory::device>;

}  // namespace goku
