#pragma once

// Resistances and Fiedler vectors of one small graph, from its Laplacian's inverse.

#include <cmath>

#include "core/random.hpp"
#include "rewire/batch/workspace.hpp"

namespace goku::GOKU_BACKEND::small_graph {

/// Leaves G, the inverse of L with each component's last node grounded, in the lower triangle of
/// the matrix. It sweeps one node after another. A pivot is the sum of the conductances to the
/// nodes still to come, so nothing is subtracted, and every entry is accurate to rounding.
GOKU_DEVICE inline void invert(const Team& team, const Workspace& s, const Link* links, int count) {
  double* column = s.x;
  team.each(s.stride, [&](int j) { column[j] = 0; });
  team.lanes(s.n * s.stride, [&](Index cell) { s.matrix[cell] = 0; });
  team.each(count, [&](int e) { s.row(links[e].v)[links[e].u] = links[e].w; });
  for (int k = 0; k < s.n; ++k) {
    const auto take = [&](int j, double& cell) {
      column[j] = j == k ? 1 : cell;
      cell = 0;
      return column[j];
    };
    team.each(k + 1, [&](int j) { take(j, s.row(k)[j]); });
    const double pivot =
        team.sum(s.n - k - 1, [&](int i) { return take(k + 1 + i, s.row(k + 1 + i)[k]); });
    if (pivot == 0) continue;
    const double inverse = 1 / pivot;
    for (int i = 0; i < s.n; ++i) {
      if (column[i] == 0) continue;
      const double scale = column[i] * inverse;
      double* row = s.row(i);
      team.lanes(i + 1, [&](Index j) { row[j] += scale * column[j]; });
    }
  }
}

GOKU_DEVICE inline double resistance(const Workspace& s, const Link& link) {
  return s.row(link.u)[link.u] + s.row(link.v)[link.v] - 2 * s.row(link.v)[link.u];
}

/// Σ over components of size·tr G − ΣG.
GOKU_DEVICE inline double total_resistance(const Team& team, const Workspace& s) {
  return team.sum(s.n, [&](int u) {
    double across = 0;
    for (int v = 0; v < u; ++v) across += s.row(u)[v];
    return (s.size[u] - 1) * s.row(u)[u] - 2 * across;
  });
}

/// The largest eigenvalue of the Lanczos matrix. Newton's method on the characteristic polynomial
/// falls to it from above, in a tenth of the time of bisection.
GOKU_DEVICE inline double largest_ritz_value(const Workspace& s, int steps) {
  double bound = 0;
  for (int k = 0; k < steps; ++k) {
    bound = larger(bound, s.diagonal[k] + s.beside[k] + (k > 0 ? s.beside[k - 1] : 0));
  }
  const double unit = 1 / bound;
  double x = 1;
  for (int iteration = 0; iteration < 200; ++iteration) {
    double p[2] = {0, 1};
    double slope[2] = {0, 0};
    for (int k = 0; k < steps; ++k) {
      const double a = x - s.diagonal[k] * unit;
      const double b = k > 0 ? square(s.beside[k - 1] * unit) : 0;
      const double next = a * p[1] - b * p[0];
      const double next_slope = a * slope[1] + (p[1] - b * slope[0]);
      p[0] = p[1];
      p[1] = next;
      slope[0] = slope[1];
      slope[1] = next_slope;
    }
    if (!(slope[1] > 0 && p[1] > 1e-15 * slope[1])) break;
    x -= p[1] / slope[1];
  }
  return x * bound;
}

/// Writes the leading eigenvector of the Lanczos matrix, and returns its relative residual. The
/// recurrence runs from the last entry, the direction in which it is stable.
GOKU_DEVICE inline double find_ritz_vector(const Workspace& s, int steps) {
  const double theta = largest_ritz_value(s, steps);
  double squares = s.ritz[steps - 1] = 1;
  for (int k = steps - 1; k > 0; --k) {
    const double below = k + 1 < steps ? s.beside[k] * s.ritz[k + 1] : 0;
    s.ritz[k - 1] = ((theta - s.diagonal[k]) * s.ritz[k] - below) * (1 / s.beside[k - 1]);
    squares += square(s.ritz[k - 1]);
  }
  return s.beside[steps - 1] / (theta * std::sqrt(squares));
}

/// Takes the mean out of x on a component, outside which x is 0. Returns the norm that is left.
GOKU_DEVICE inline double centre(const Team& team, const Workspace& s, const Id* nodes, int size) {
  const double mean = team.sum(size, [&](int i) { return s.x[nodes[i]]; }) / size;
  return std::sqrt(team.sum(size, [&](int i) { return square(s.x[nodes[i]] -= mean); }));
}

/// One Lanczos run on L⁺, from x to its Ritz vector. Returns whether that has converged.
GOKU_DEVICE inline bool run_lanczos(const Team& team, const Workspace& s, const Id* nodes,
                                    int size) {
  constexpr double kTolerance = 1e-11;
  const int most = smaller(size - 1, s.steps);
  double norm = centre(team, s, nodes, size);
  double residual = 1;
  // Π β/θ is a lower bound on the residual, which spares most tests.
  double at_least = 1;
  double theta = 0;
  int steps = 0;
  while (steps < most && residual > kTolerance) {
    double* q = s.vector(steps);
    const double* previous = s.vector(larger(steps - 1, 0));
    const double inverse = 1 / norm;
    const double back = steps > 0 ? norm : 0;
    team.each(s.stride, [&](int j) {
      q[j] = s.x[j] * inverse;
      s.x[j] = -back * previous[j];
    });
    for (int i = 0; i < size; ++i) {
      const double* row = s.row(nodes[i]);
      const double scale = q[nodes[i]];
      team.lanes(s.n, [&](Index j) { s.x[j] += scale * row[j]; });
    }
    const double alpha = team.sum(s.n, [&](int j) { return q[j] * s.x[j]; });
    team.lanes(s.n, [&](Index j) { s.x[j] -= alpha * q[j]; });
    centre(team, s, nodes, size);
    team.each(++steps, [&](int k) {
      double along = 0;
      for (int j = 0; j < s.n; ++j) along += s.vector(k)[j] * s.x[j];
      s.y[k] = along;
    });
    for (int k = 0; k < steps; ++k) {
      const double along = s.y[k];
      const double* earlier = s.vector(k);
      team.lanes(s.n, [&](Index j) { s.x[j] -= along * earlier[j]; });
    }
    norm = centre(team, s, nodes, size);
    team.once([&] {
      s.diagonal[steps - 1] = alpha;
      s.beside[steps - 1] = norm;
    });
    theta = larger(theta, alpha);
    at_least *= norm / theta;
    if (at_least <= kTolerance || steps == most) {
      residual = team.sum(1, [&](int) { return find_ritz_vector(s, steps); });
    }
  }
  team.each(s.n, [&](int j) {
    double value = 0;
    for (int k = 0; k < steps; ++k) value += s.ritz[k] * s.vector(k)[j];
    s.x[j] = value;
  });
  return residual <= kTolerance || steps == size - 1;
}

/// From the input's inverse, sets f as fiedler_guide does. Eigenvalues that a few runs cannot tell
/// apart are so close that either guides as well.
GOKU_DEVICE inline void find_guide(const Team& team, const Workspace& s, Random random) {
  constexpr int kMostRuns = 4;
  team.each(s.n, [&](int u) {
    s.f[u] = 0;
    for (int v = u + 1; v < s.stride; ++v) s.row(u)[v] = v < s.n ? s.row(v)[u] : 0;
  });
  for (int first = 0; first < s.n; first += s.size[s.members[first]]) {
    const Id* nodes = s.members + first;
    const int size = s.size[nodes[0]];
    if (size == 1) continue;
    team.each(s.stride, [&](int u) {
      s.x[u] = u < s.n && s.root[u] == nodes[0] ? random.centred(Key(u)) : 0;
    });
    for (int run = 1; !run_lanczos(team, s, nodes, size) && run < kMostRuns;) ++run;
    const double scale = std::sqrt(double(size) / s.n) / centre(team, s, nodes, size);
    team.each(size, [&](int i) { s.f[nodes[i]] = scale * s.x[nodes[i]]; });
  }
}

}  // namespace goku::GOKU_BACKEND::small_graph
