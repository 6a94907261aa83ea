#pragma once

// Johnson-Lindenstrauss projections. Solve L·Z = BᵀW^½·Q for random signs Q. Then, with P = D⁻¹A,
// for any u ≠ v in one component and without bias,
//
//   R_uv = 1/d_u + 1/d_v − 2·w_uv/(d_u·d_v) + mean over columns of ((PZ)_u − (PZ)_v)²,
//
// in which only the last term, usually the smaller, is random.

#include <cstdint>

#include "core/random.hpp"
#include "graph/adjacency.hpp"
#include "linalg/solver.hpp"

namespace goku::GOKU_BACKEND {

/// How many random projections are solved at once.
inline constexpr int kProjectionWidth = 16;

/// A graph as the projections read it.
struct Projected {
  Edges edges;
  Adjacency adjacency;
  Buffer<double> degree;
};

Projected make_projected(Backend& backend, const Edges& edges);

/// A graph, with each edge's sums over the columns that have been solved so far.
struct Moments {
  Projected graph;
  /// Σ t and Σ t², with t = w·((PZ)_u − (PZ)_v)² in one column.
  Buffer<Sums> sums;

  /// The estimate of w·R, held within its bounds: w/d ≤ w·R ≤ 1.
  [[nodiscard]] GOKU_DEVICE double leverage(Index e, double columns) const {
    const double a = graph.edges.w[e] / graph.degree[graph.edges.u[e]];
    const double b = graph.edges.w[e] / graph.degree[graph.edges.v[e]];
    return smaller(1.0, larger(larger(a, b), a + b - 2 * a * b + sums[e].first / columns));
  }
  /// The squared relative error of leverage(), estimated from the variance among the columns.
  [[nodiscard]] GOKU_DEVICE double squared_error(Index e, double columns) const {
    const double scatter = larger(0.0, sums[e].second * columns - square(sums[e].first));
    return scatter / (square(columns * leverage(e, columns)) * (columns - 1));
  }
};

/// The columns of PZ, a panel at a time.
template <class T>
class Projections {
 public:
  /// The solves are accurate enough for resistances with this relative error.
  Projections(Backend& backend, const Projected& graph, const System& system, double error,
              Random random);

  /// The panel of columns that starts at index·kProjectionWidth. The columns are solved unless the
  /// previous call asked for the same ones, and they overwrite the previous call's panel. Throws
  /// ConvergenceError if T has too few digits.
  Panel<T, kProjectionWidth> panel(Index index);

 private:
  Backend& backend_;
  Projected graph_;
  PanelSolver<T, kProjectionWidth> solver_;
  double error_;
  Random random_;
  Buffer<std::uint32_t> signs_;
  /// Each edge's 32-bit word of signs serves two panels. This is the number of the pair of panels
  /// that `signs_` was drawn for.
  Index signs_block_ = kNone;
  Index solved_ = kNone;
};

}  // namespace goku::GOKU_BACKEND
