#pragma once

#include "graph/components.hpp"
#include "linalg/solver.hpp"

namespace goku::GOKU_BACKEND {

/// A graph with all that it takes to solve with its Laplacian, and to check the solutions.
struct System {
  Edges edges;
  Components components;
  /// The whole Laplacian in fp64, in the graph's own node order.
  LaplacianMatrix<double> matrix;
  Hierarchy hierarchy;
};

inline System make_system(Backend& backend, const Edges& edges, Demand demand = Demand::precise) {
  const Laplacian whole = make_laplacian(backend, edges, false);
  return {edges, find_components(backend, edges), whole.as<double>(),
          build_hierarchy(backend, edges, demand, &whole)};
}

/// Sets the solver's b to r times scale(column). It takes out each component's mean, which is only
/// rounding: but so is most of a small residual, and conjugate gradients diverge on such a part.
template <class T, int W, class Scale>
void set_b(Backend& backend, const Components& components, const Panel<double, W>& r,
           const Scale& scale, const PanelSolver<T, W>& solver) {
  const auto mean =
      mean_by_component<W>(backend, components, [=] GOKU_DEVICE(Id u, int c) { return r(u, c); });
  const auto b = solver.b();
  const auto of = components.of;
  for_cells<W>(backend, r.rows(), [=] GOKU_DEVICE(Index u, int c) {
    b(u, c) = T((r(u, c) - mean(of[u], c)) * scale(c));
  });
}

/// Solves Lx = r, to a relative error in energy.
template <int W>
void solve_in_energy(Backend& backend, const System& system, PanelSolver<double, W>& solver,
                     const Panel<double, W>& r, double tolerance, const Panel<double, W>& x) {
  set_b(backend, system.components, r, [] GOKU_DEVICE(int) { return 1.0; }, solver);
  solver.solve({Tolerance::energy, tolerance});
  const auto found = solver.x();
  for_cells<W>(backend, r.rows(), [=] GOKU_DEVICE(Index u, int c) { x(u, c) = found(u, c); });
}

}  // namespace goku::GOKU_BACKEND
