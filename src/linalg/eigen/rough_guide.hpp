#pragma once

// A quick form of the vector f that guides GOKU's choice of new edges, from four random vectors z
// and x = L⁺z. On each component f is the combination of x's columns that has the least Rayleigh
// quotient ρ. L⁺ divides each eigenvector by its eigenvalue, so f is a mixture of the low
// eigenvectors, which show the bottlenecks.
//
// A component's f has the norm √(size/(n·ρ)). An eigenvector's share of a resistance is its squared
// difference over its eigenvalue, so this norm gives more new edges to the components with tighter
// bottlenecks.
//
// The templates take one process's Components, or the components of a partitioned graph.

#include <cmath>

#include "linalg/probe_solver.hpp"

namespace goku::GOKU_BACKEND {

/// Each component's products of two panels' columns, row-major.
template <class AnyComponents>
Panel<double, kProbeWidth * kProbeWidth> panel_products(Backend& backend,
                                                        const AnyComponents& components,
                                                        const ProbePanel& a, const ProbePanel& b) {
  return sum_by_component<kProbeWidth * kProbeWidth>(
      backend, components, [=] GOKU_DEVICE(Id u, int cell) {
        return double(a(u, cell / kProbeWidth)) * b(u, cell % kProbeWidth);
      });
}

/// Sets y to the vector that maximises yᵀAy/yᵀBy, scaled to yᵀAy = 1, or to 0 if A is 0. It uses
/// the power method on B⁻¹A. A little is added to B's diagonal, since B's columns may be dependent.
GOKU_DEVICE inline void maximise_quotient(const double* a, const double* b, double* y) {
  constexpr int kSize = kProbeWidth;
  constexpr int kPowerSteps = 12;
  double trace = 0;
  for (int i = 0; i < kSize; ++i) trace += b[i * kSize + i], y[i] = 0;
  if (!(trace > 0)) return;
  // Gauss-Jordan elimination turns [B | A] into [I | B⁻¹A].
  double rows[kSize][2 * kSize];
  for (int i = 0; i < kSize; ++i) {
    for (int j = 0; j < kSize; ++j) {
      rows[i][j] = (b[i * kSize + j] + b[j * kSize + i]) / 2 + (i == j ? 1e-3 * trace : 0);
      rows[i][kSize + j] = a[i * kSize + j];
    }
  }
  for (int pivot = 0; pivot < kSize; ++pivot) {
    const double inverse = 1 / larger(rows[pivot][pivot], 1e-3 * trace);
    for (double& entry : rows[pivot]) entry *= inverse;
    for (int i = 0; i < kSize; ++i) {
      const double times = i == pivot ? 0 : rows[i][pivot];
      for (int j = 0; j < 2 * kSize; ++j) rows[i][j] -= times * rows[pivot][j];
    }
  }
  // The columns of a tiny component can be equal or opposite. With this start vector, they cancel
  // in neither case.
  for (int i = 0; i < kSize; ++i) y[i] = 1.0 / (1 << i);
  for (int step = 0; step < kPowerSteps; ++step) {
    double next[kSize] = {};
    double squared = 0;
    for (int cell = 0; cell < kSize * kSize; ++cell)
      next[cell / kSize] += rows[cell / kSize][kSize + cell % kSize] * y[cell % kSize];
    for (int cell = 0; cell < kSize * kSize; ++cell)
      squared += next[cell / kSize] * a[cell] * next[cell % kSize];
    for (int i = 0; i < kSize; ++i) y[i] = squared > 0 ? next[i] / std::sqrt(squared) : 0;
  }
}

/// x with each column scaled to a unit vector on each component.
template <class AnyComponents>
ProbePanel normalised_columns(Backend& backend, const AnyComponents& components,
                              const ProbePanel& x) {
  const auto scale = sum_by_component<kProbeWidth>(
      backend, components, [=] GOKU_DEVICE(Id u, int c) { return square(double(x(u, c))); });
  for_each(backend, scale.cells.size(), [=] GOKU_DEVICE(Index cell) {
    scale.cells[cell] = scale.cells[cell] > 0 ? 1 / std::sqrt(scale.cells[cell]) : 0;
  });
  const auto of = components.of;
  const auto out = allocate_panel<float, kProbeWidth>(backend, x.rows());
  for_cells<kProbeWidth>(backend, x.rows(), [=] GOKU_DEVICE(Index u, int c) {
    out(u, c) = float(x(u, c) * scale(of[u], c));
  });
  return out;
}

/// The guide of a graph of n nodes, from z and x = L⁺z.
template <class AnyComponents>
Buffer<double> combine_probes(Backend& backend, const AnyComponents& components, Index n,
                              const ProbePanel& z, const ProbePanel& x) {
  // Since Lx = z, the Rayleigh quotient of xy is yᵀ(xᵀz)y/yᵀ(xᵀx)y.
  const auto squares = panel_products(backend, components, x, x);
  const auto energies = panel_products(backend, components, x, z);
  const auto y = allocate_panel<double, kProbeWidth>(backend, components.count());
  for_each(backend, components.count(), [=] GOKU_DEVICE(Index k) {
    maximise_quotient(&squares(k, 0), &energies(k, 0), &y(k, 0));
    double quotient = 0;
    for (int cell = 0; cell < kProbeWidth * kProbeWidth; ++cell)
      quotient += y(k, cell / kProbeWidth) * energies(k, cell) * y(k, cell % kProbeWidth);
    const double scale = std::sqrt(double(components.size(k)) / double(n) / quotient);
    for (int c = 0; c < kProbeWidth; ++c) y(k, c) *= quotient > 0 ? scale : 0;
  });
  return tabulate<double>(backend, x.rows(), [=] GOKU_DEVICE(Index u) {
    double total = 0;
    for (int c = 0; c < kProbeWidth; ++c) total += y(components.of[u], c) * x(u, c);
    return total;
  });
}

/// The guide for a graph that one process holds whole. With a factor, a second solve is cheap, and
/// brings f closer to the Fiedler vector.
Buffer<double> rough_guide(Backend& backend, System& system, ProbePanel z, ProbePanel x);

}  // namespace goku::GOKU_BACKEND
