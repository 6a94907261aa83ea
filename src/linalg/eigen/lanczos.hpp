#pragma once

// The Lanczos recurrence, β·v_next = Av − α·v − β_last·v_last, for many runs side by side. A Space
// holds the operator A and the inner product, and says which run each entry i of a vector is in:
//
//   multiply(v, entry, then)   then(run, ⟨v, w⟩), after w_i = entry(i, run, (Av)_i)
//   measure(w, entry, then)    then(run, ⟨w, w⟩), after w_i = entry(i, run)
//   each(entry)                entry(i, run)
//
// A space may be driven by the host, or by a team within a kernel.

#include <utility>
#include <vector>

#include "linalg/eigen/tridiagonal.hpp"
#include "linalg/laplacian.hpp"

namespace goku::GOKU_BACKEND {

struct Lanczos {
  /// `v` holds the current unit vectors. `w` holds the previous vectors, and is overwritten by the
  /// next.
  double* v;
  double* w;
  /// A row of `runs` for each step, after one for the start.
  LanczosStep* history;
  Index runs;
  int steps = 0;

  [[nodiscard]] GOKU_HOST_DEVICE LanczosStep* row(int step) const { return history + step * runs; }
  [[nodiscard]] GOKU_HOST_DEVICE Tridiagonal matrix(Index run) const {
    return {steps, row(1) + run, runs};
  }
};

// These function objects replace lambdas, since nvcc allows no lambda that runs both on the host
// and in a kernel.
namespace lanczos_terms {
struct SubtractLast {
  double* w;
  const LanczosStep* last;
  GOKU_DEVICE double operator()(Index i, Index run, double av) const {
    return w[i] = av - last[run].beta * w[i];
  }
};
struct SubtractCurrent {
  double* w;
  const double* v;
  const LanczosStep* now;
  GOKU_DEVICE double operator()(Index i, Index run) const { return w[i] -= now[run].alpha * v[i]; }
};
struct Normalize {
  double* w;
  const LanczosStep* now;
  GOKU_DEVICE void operator()(Index i, Index run) const { w[i] /= larger(now[run].beta, DBL_MIN); }
};
struct SetAlpha {
  LanczosStep* now;
  GOKU_DEVICE void operator()(Index run, Sums total) const { now[run].alpha = total.first; }
};
struct SetBeta {
  LanczosStep* now;
  GOKU_DEVICE void operator()(Index run, Sums total) const {
    now[run].beta = std::sqrt(larger(total.first, 0.0));
  }
};
}  // namespace lanczos_terms

/// The second half of a step. With the start in w, and zeros in v and the first row, it begins a
/// run.
GOKU_EITHER_SIDE
template <class Space>
GOKU_HOST_DEVICE void next_vector(Space& space, Lanczos& s) {
  using namespace lanczos_terms;
  double* w = s.w;
  space.measure(w, SubtractCurrent{w, s.v, s.row(s.steps)}, SetBeta{s.row(s.steps)});
  space.each(Normalize{w, s.row(s.steps)});
  s.w = s.v;
  s.v = w;
}

GOKU_EITHER_SIDE
template <class Space>
GOKU_HOST_DEVICE void lanczos_step(Space& space, Lanczos& s) {
  using namespace lanczos_terms;
  space.multiply(s.v, SubtractLast{s.w, s.row(s.steps)}, SetAlpha{s.row(s.steps + 1)});
  ++s.steps;
  next_vector(space, s);
}

/// Runs that the host drives, with their memory.
template <class Space>
struct LanczosRuns {
  Space space;
  Buffer<double> start;
  Buffer<double> spare;
  Buffer<LanczosStep> history;
  Lanczos state;
  /// The host's copy of the steps that it has read.
  std::vector<LanczosStep> seen;

  /// Starts from `vectors`, and overwrites them.
  LanczosRuns(Space own, const Buffer<double>& vectors, Index runs, Index most_steps)
      : space(std::move(own)),
        start(vectors),
        spare(filled(space.backend, start.size(), 0.0)),
        history(filled(space.backend, (most_steps + 1) * runs, LanczosStep{})),
        state{spare.data(), start.data(), history.data(), runs} {
    next_vector(space, state);
  }

  void step() {
    space.backend.progress.tick();
    lanczos_step(space, state);
  }
  /// The steps so far, a row of runs for each.
  const std::vector<LanczosStep>& read() {
    const Index known = std::ssize(seen);
    const auto fresh = download(
        space.backend, history.slice(state.runs + known, state.steps * state.runs - known));
    seen.insert(seen.end(), fresh.begin(), fresh.end());
    return seen;
  }
};

/// A run in each column of a panel: on L or, if normalized, on D⁻¹L in D's inner product.
template <int W, bool kNormalized>
struct LaplacianSpace {
  Backend& backend;
  LaplacianMatrix<double> matrix;

  template <class Entry, class Then>
  void multiply(const double* v, const Entry& entry, const Then& then) const {
    const double* inverse_degree = matrix.inverse_degree.data();
    sum_flows(
        backend, matrix.rows, Flow<double, W>{matrix.neighbour.data(), matrix.weight.data(), v},
        [=] GOKU_DEVICE(Index u, int c, double lv) {
          const double w = entry(u * W + c, c, kNormalized ? inverse_degree[u] * lv : lv);
          return Sums{v[u * W + c] * (kNormalized ? lv : w)};
        },
        then);
  }
  template <class Entry, class Then>
  void measure(double*, const Entry& entry, const Then& then) const {
    const double* inverse_degree = matrix.inverse_degree.data();
    sum_columns<W>(
        backend, matrix.rows.count,
        [=] GOKU_DEVICE(Index u, int c) {
          const double squared = square(entry(u * W + c, c));
          return Sums{!kNormalized            ? squared
                      : inverse_degree[u] > 0 ? squared / inverse_degree[u]
                                              : 0};
        },
        then);
  }
  template <class Entry>
  void each(const Entry& entry) const {
    for_cells<W>(backend, matrix.rows.count,
                 [=] GOKU_DEVICE(Index u, int c) { entry(u * W + c, c); });
  }
};

}  // namespace goku::GOKU_BACKEND
