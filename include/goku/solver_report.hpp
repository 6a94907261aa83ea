#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace goku {

/// How a call solved with a graph's Laplacian.
enum class SolverPath {
  none,         ///< The call needed no solve.
  dense,        ///< By dense matrices, which suit small graphs.
  elimination,  ///< By eliminating nodes of degree 3 or less until none was left.
  factor,       ///< By a sparse factorisation: on the CPU, or for a small component's eigenpairs.
  jacobi,       ///< By conjugate gradients with the diagonal as the preconditioner.
  multigrid,    ///< By conjugate gradients with algebraic multigrid as the preconditioner.
};

/// "none", "dense", "elimination", "factor", "jacobi" or "multigrid".
std::string_view name(SolverPath path);

/// What the Laplacian solver did during one call. Use it to see why a call took as long as it did.
struct SolverReport {
  /// The path for the graph or component with the most nodes. In a rewiring, that is the input.
  SolverPath path = SolverPath::none;
  /// That graph's multigrid levels, the graph itself included. It is 0 on the other paths.
  std::int64_t levels = 0;
  /// The steps of conjugate gradients and the lone multigrid cycles, summed over all the call's
  /// solves. Columns that are solved together count once.
  std::int64_t iterations = 0;
  /// How many times the call set up a sparse solver, for any graph.
  std::int64_t setups = 0;
  /// Which quicker ways were given up, and what replaced them. It is empty if none was.
  std::string fallback = {};
};

}  // namespace goku
