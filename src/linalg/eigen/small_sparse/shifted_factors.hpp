#pragma once

// The factors LDLᵀ of A − σI for one small sparse matrix A and several shifts σ side by side. Each
// shift has a lane, which is a column of every panel here. No lane reads another's numbers, so the
// team's threads never wait for each other. There is no pivoting, so a caller must check any
// conclusion that it draws from the factors.

#include <cmath>

#include "linalg/eigen/small_sparse/pattern.hpp"

namespace goku::GOKU_BACKEND::small_sparse {

/// The rounding error of a few operations on numbers up to 1. A's norm is at most 1.
inline constexpr double kRounding = 1e-15;

struct ShiftedFactors : Pattern {
  int width;

  /// A's entries, for each node and for each edge.
  double* diagonal;
  double* off_diagonal;
  /// Each lane's shift, and the number of its negative pivots. By Sylvester's law of inertia, that
  /// is the number of eigenvalues below the shift.
  double* shift;
  double* negatives;
  /// The panels of D⁻¹, with a row for each node, and of LD, with a row for each link.
  double* pivots;
  double* columns;

  GOKU_DEVICE ShiftedFactors(unsigned char* memory, int nodes, int edge_count, int lanes)
      : Pattern(memory, nodes, edge_count), width(padded(lanes)) {
    take(memory, diagonal, n);
    take(memory, off_diagonal, edges);
    take(memory, shift, width);
    take(memory, negatives, width);
    take(memory, pivots, Index{n} * width);
    take(memory, columns, Index{most_links} * width);
  }

  [[nodiscard]] GOKU_DEVICE double* row(double* panel, Id i) const {
    return panel + Index{i} * width;
  }

  GOKU_DEVICE void factor(const Team& team) const {
    team.lanes(width, [&](int j) { negatives[j] = 0; });
    for (Id u = 0; u < n; ++u) {
      const double value = diagonal[u];
      team.lanes(width, [&](int j) { row(pivots, u)[j] = value - shift[j]; });
    }
    for (Id e = 0; e < links(); ++e) {
      const double value = e < edges ? off_diagonal[e] : 0;
      team.lanes(width, [&](int j) { row(columns, e)[j] = value; });
    }
    const Id* update = updates;
    for (int step = 0; step + 1 < n; ++step) {
      double* pivot = row(pivots, order[step]);
      const int begin = first_entry[step];
      const int end = first_entry[step + 1];
      // Most columns have only one entry, and the next pivot has to wait for that entry's update.
      // So the first entry is updated in the same loop that inverts the pivot.
      const double* entry = row(columns, entries[begin].link);
      double* later = row(pivots, entries[begin].node);
      team.lanes(width, [&](int j) { later[j] -= square(entry[j]) * invert(pivot, j); });
      for (int b = begin + 1; b < end; ++b) {
        const double* own = row(columns, entries[b].link);
        subtract_product(team, row(pivots, entries[b].node), own, own, pivot);
        for (int a = begin; a < b; ++a) {
          subtract_product(team, row(columns, *update++), own, row(columns, entries[a].link),
                           pivot);
        }
      }
    }
    team.lanes(width, [&](int j) { invert(row(pivots, order[n - 1]), j); });
  }

  /// Replaces the panel x by (A − σI)⁻¹x.
  GOKU_DEVICE void solve(const Team& team, double* x) const {
    for (int step = 0; step < n; ++step) {
      const double* pivot = row(pivots, order[step]);
      double* own = row(x, order[step]);
      team.lanes(width, [&](int j) { own[j] *= pivot[j]; });
      for (int a = first_entry[step]; a < first_entry[step + 1]; ++a) {
        const double* entry = row(columns, entries[a].link);
        double* later = row(x, entries[a].node);
        team.lanes(width, [&](int j) { later[j] -= entry[j] * own[j]; });
      }
    }
    for (int step = n - 1; step >= 0; --step) {
      for (int a = first_entry[step]; a < first_entry[step + 1]; ++a) {
        subtract_product(team, row(x, order[step]), row(columns, entries[a].link),
                         row(pivots, order[step]), row(x, entries[a].node));
      }
    }
  }

  /// Sets the panel y to Ax.
  GOKU_DEVICE void multiply(const Team& team, double* x, double* y) const {
    for (Id u = 0; u < n; ++u) {
      const double value = diagonal[u];
      team.lanes(width, [&](int j) { row(y, u)[j] = value * row(x, u)[j]; });
    }
    for (Id e = 0; e < edges; ++e) {
      const double value = off_diagonal[e];
      const Id u = target[2 * Index{e}];
      const Id v = target[2 * Index{e} + 1];
      team.lanes(width, [&](int j) {
        row(y, u)[j] += value * row(x, v)[j];
        row(y, v)[j] += value * row(x, u)[j];
      });
    }
  }

  /// Each lane's factor is exact for a matrix within out[j] of A − σI. The error is the rounding of
  /// the terms l·lᵀ·d that the pivots subtract. A pivot with one neighbour does not count, since
  /// its rounding amounts to a relative change in one entry, as in a tridiagonal matrix.
  GOKU_DEVICE void backward_errors(const Team& team, double* out) const {
    team.lanes(width, [&](int j) { out[j] = 2 * kRounding; });
    for (int step = 0; step < n; ++step) {
      if (first_entry[step + 1] - first_entry[step] < 2) continue;
      const double* pivot = row(pivots, order[step]);
      for (int a = first_entry[step]; a < first_entry[step + 1]; ++a) {
        const double* entry = row(columns, entries[a].link);
        team.lanes(width,
                   [&](int j) { out[j] += kRounding * square(entry[j]) * std::abs(pivot[j]); });
      }
    }
  }

 private:
  /// Counts lane j's pivot if it is negative, replaces it by its inverse, and returns that inverse.
  /// The pivot is first moved away from 0, which changes A by less than rounding does. copysign is
  /// used since a comparison would keep the CPU's loop over the lanes from vectorising.
  GOKU_DEVICE double invert(double* pivot, int j) const {  // NOLINT(modernize-use-nodiscard)
    const double sign = std::copysign(1.0, pivot[j]);
    negatives[j] += 0.5 - 0.5 * sign;
    return pivot[j] = 1 / (pivot[j] + sign * (kRounding / 1000));
  }

  GOKU_DEVICE void subtract_product(const Team& team, double* from, const double* a,
                                    const double* b, const double* c) const {
    team.lanes(width, [&](int j) { from[j] -= a[j] * b[j] * c[j]; });
  }
};

}  // namespace goku::GOKU_BACKEND::small_sparse
