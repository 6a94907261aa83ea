#pragma once

// The Fiedler vectors that guide GOKU on one small graph, from its Laplacian's inverse.

#include <cmath>

#include "core/random.hpp"
#include "linalg/eigen/lanczos.hpp"
#include "rewire/batch/workspace.hpp"

namespace goku::GOKU_BACKEND::small_graph {

/// Subtracts from x its mean over a component's `nodes`, and returns the squared norm of the
/// result. x is 0 outside the component.
GOKU_DEVICE inline double centre(const Team& team, double* x, const Id* nodes, int size) {
  const double mean = team.sum(size, [&](int i) { return x[nodes[i]]; }) / size;
  return team.sum(size, [&](int i) { return square(x[nodes[i]] -= mean); });
}

/// The operator L⁺ on one component, for Lanczos's method. It stores the Lanczos basis, and makes
/// each new vector orthogonal to the whole basis.
struct ComponentSpace {
  const Team& team;
  const Workspace& s;
  const Id* nodes;
  int size;
  int kept = 0;

  template <class Entry, class Then>
  GOKU_DEVICE void multiply(const double* v, const Entry& entry, const Then& then) {
    double* copy = s.vector(kept++);
    team.each(s.stride, [&](int j) {
      copy[j] = v[j];
      s.x[j] = 0;
    });
    for (int i = 0; i < size; ++i) {
      const double* row = s.row(nodes[i]);
      const double scale = v[nodes[i]];
      team.lanes(s.n, [&](Index j) { s.x[j] += scale * row[j]; });
    }
    const double alpha = team.sum(s.n, [&](int j) { return v[j] * entry(j, 0, s.x[j]); });
    team.once([&] { then(0, Sums{alpha}); });
  }
  template <class Entry, class Then>
  GOKU_DEVICE void measure(double* w, const Entry& entry, const Then& then) const {
    each(entry);
    centre(team, w, nodes, size);
    team.each(kept, [&](int k) {
      double along = 0;
      for (int j = 0; j < s.n; ++j) along += s.vector(k)[j] * w[j];
      s.x[k] = along;
    });
    for (int k = 0; k < kept; ++k) {
      const double along = s.x[k];
      const double* earlier = s.vector(k);
      team.lanes(s.n, [&](Index j) { w[j] -= along * earlier[j]; });
    }
    const double squared = centre(team, w, nodes, size);
    team.once([&] { then(0, Sums{squared}); });
  }
  template <class Entry>
  GOKU_DEVICE void each(const Entry& entry) const {
    team.each(s.n, [&](int j) { entry(j, 0); });
  }
};

/// One Lanczos run on L⁺, which starts from x and replaces x by the leading Ritz vector. Returns
/// whether that vector has converged.
GOKU_DEVICE inline bool run_lanczos(const Team& team, const Workspace& s, const Id* nodes,
                                    int size) {
  // separation() treats two entries within a relative 1e-9 as equal. Entries that are equal in
  // exact arithmetic must therefore agree much more closely than that.
  constexpr double kTolerance = 1e-11;
  team.each(s.stride, [&](int j) {
    s.y[j] = 0;
    s.z[j] = s.x[j];
  });
  team.once([&] { s.history[0] = {}; });
  ComponentSpace space{team, s, nodes, size};
  Lanczos run{s.y, s.z, s.history, 1};
  next_vector(space, run);
  const int most = smaller(size - 1, s.steps);
  double residual = 1;
  // The product of β/θ over the steps, with θ the largest α so far, is a lower bound on the
  // residual. While the bound exceeds the tolerance, the residual need not be computed.
  for (double at_least = 1, theta = 0; run.steps < most && residual > kTolerance;) {
    lanczos_step(space, run);
    theta = larger(theta, s.history[run.steps].alpha);
    at_least *= s.history[run.steps].beta / theta;
    if (at_least > kTolerance && run.steps < most) continue;
    const Tridiagonal t = run.matrix(0);
    residual = team.sum(1, [&](int) { return t.leading_vector(t.extreme(Side::above), s.ritz); });
  }
  team.each(s.n, [&](int j) {
    double value = 0;
    for (int k = 0; k < run.steps; ++k) value += s.ritz[k] * s.vector(k)[j];
    s.x[j] = value;
  });
  return residual <= kTolerance || run.steps == size - 1;
}

/// Sets f as fiedler_guide does, using the inverse of the input's Laplacian. If a few Lanczos runs
/// cannot tell two eigenvalues apart, they are so close that either eigenvector is a good guide.
GOKU_DEVICE inline void find_guide(const Team& team, const Workspace& s, Random random) {
  constexpr int kMostRuns = 4;
  team.each(s.n, [&](int u) {
    s.f[u] = 0;
    for (int v = s.n; v < s.stride; ++v) s.row(u)[v] = 0;
  });
  for (int first = 0; first < s.n; first += s.size[s.members[first]]) {
    const Id* nodes = s.members + first;
    const int size = s.size[nodes[0]];
    if (size == 1) continue;
    team.each(s.stride, [&](int u) {
      s.x[u] = u < s.n && s.root[u] == nodes[0] ? random.centred(Key(u)) : 0;
    });
    for (int run = 1; !run_lanczos(team, s, nodes, size) && run < kMostRuns;) ++run;
    const double scale = std::sqrt(double(size) / s.n / centre(team, s.x, nodes, size));
    team.each(size, [&](int i) { s.f[nodes[i]] = scale * s.x[nodes[i]]; });
  }
}

}  // namespace goku::GOKU_BACKEND::small_graph
