#pragma once

// Brackets the smallest eigenvalues of a small Laplacian, after its 0, by bisection on the inertia.

#include <cmath>

#include "linalg/eigen/small_sparse/shifted_factors.hpp"

namespace goku::GOKU_BACKEND::small_sparse {

/// The matrix's eigenvalues must be below 1.
struct Brackets : ShiftedFactors {
  /// How many eigenvalues are wanted. One more is bracketed, to show the gap above the last.
  int count;
  /// Eigenvalue j lies between low[j]² and high[j]². The brackets are kept in square roots, since
  /// the small eigenvalues of a chain grow as j².
  double* low;
  double* high;
  /// The square root of each lane's shift.
  double* root;
  /// The first of each run of equal brackets that must still be narrowed.
  Id* open;

  GOKU_DEVICE Brackets(unsigned char* memory, int nodes, int edge_count, int wanted)
      : ShiftedFactors(memory, nodes, edge_count, wanted + 1), count(wanted) {
    take(memory, low, width);
    take(memory, high, width);
    take(memory, root, width);
    take(memory, open, width);
  }

  /// Eigenvalues that differ by less than this are taken for one repeated eigenvalue.
  [[nodiscard]] GOKU_DEVICE double resolution(int j) const {
    return 1e-12 * square(high[j]) + 4 * kRounding;
  }
  [[nodiscard]] GOKU_DEVICE bool is_resolved(int j) const {
    return square(high[j]) - square(low[j]) <= resolution(j);
  }

  /// Narrows each bracket until it stands apart from the others, or is resolved.
  GOKU_DEVICE void narrow(const Team& team) const {
    // Even plain bisection resolves any bracket in this many steps.
    constexpr int kMostSteps = 56;
    team.lanes(width, [&](int j) {
      low[j] = 0;
      high[j] = 1;
    });
    for (int step = 0; step < kMostSteps; ++step) {
      if (team.sum(1, [&](int) { return choose_shifts(); }) == 0) return;
      factor(team);
      team.once([] {});
      // Each lane's count narrows every bracket. Eigenvalue j has j + 1 eigenvalues below it, if
      // the 0 is counted.
      for (int i = 0; i < width; ++i) {
        const double tried = root[i];
        const int last = int(negatives[i]) - 2;
        team.lanes(width, [&](int j) {
          const double from = low[j];
          const double to = high[j];
          const double inside = smaller(larger(tried, from), to);
          high[j] = j <= last ? inside : to;
          low[j] = j <= last ? from : inside;
        });
      }
    }
  }

 private:
  [[nodiscard]] GOKU_DEVICE bool is_too_wide(int j) const {
    const double below = low[j] - (j > 0 ? high[j - 1] : 0);
    const double above = j + 2 < n ? low[j + 1] - high[j] : 1;
    return kBracketIsolation * (high[j] - low[j]) > smaller(below, above) && !is_resolved(j);
  }

  /// Shares all the lanes among the open brackets, and spaces each one's lanes evenly. So a
  /// cluster, which needs the most digits, gains several bits a step once the others are done.
  /// Returns the number of those brackets.
  [[nodiscard]] GOKU_DEVICE int choose_shifts() const {
    int found = 0;
    bool is_open = false;
    for (int j = 0; j <= count && j + 1 < n; ++j) {
      // The extra bracket matters only while it may be the reason that the last wanted bracket is
      // still open.
      is_open = j < count ? is_too_wide(j) : is_open && high[j] - low[j] > low[j] - high[j - 1];
      if (is_open && (found == 0 || low[j] != low[open[found - 1]])) open[found++] = j;
    }
    for (int k = 0, lane = 0; k < found; ++k) {
      const int lanes = (width - lane) / (found - k);
      const double spacing = (high[open[k]] - low[open[k]]) / (lanes + 1);
      for (int i = 1; i <= lanes; ++i, ++lane) {
        root[lane] = low[open[k]] + i * spacing;
        shift[lane] = square(root[lane]);
      }
    }
    return found;
  }
};

}  // namespace goku::GOKU_BACKEND::small_sparse
