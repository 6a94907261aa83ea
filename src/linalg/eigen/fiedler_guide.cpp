// Lanczos on L⁺, whose largest eigenvalue is 1/λ₂, for all large components at once: they share
// each solve, and each has its own scalars. So few steps are needed that there are no restarts.
//
// A small residual would show only that some eigenvalue has been found. The test here is that none
// larger can be hiding.

#include "linalg/eigen/fiedler_guide.hpp"

#include <cmath>
#include <vector>

#include "linalg/eigen/lanczos.hpp"
#include "linalg/eigen/small_components.hpp"
#include "linalg/solver.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// A run ends when no eigenvalue can exceed kMargin times the largest Ritz value, unless the start
/// vector was unlucky. kRisk says how unlikely such a start vector must be.
constexpr double kMargin = 1.08;
constexpr double kRisk = 2e-3;
/// The solves' tolerance is half of the 8% that kMargin allows.
constexpr double kSolveTolerance = 4e-2;
/// Enough for any graph: the steps needed grow as log n, and are 31 at n = 2³¹.
constexpr int kMaxGuideSteps = 40;

struct Run {
  int steps;
  double ritz_vector[kMaxGuideSteps];
  /// Scales the right-hand side, so that every component has a like share of a solve's energy.
  double gain;
  bool done;
};

/// The large components. Their vectors are stored in the order of `members`.
struct Large {
  Rows rows;
  Buffer<Id> members;
  Buffer<Id> of;
};

Large large_components(Backend& backend, const Components& components, Index first) {
  const Index count = components.count() - first;
  const Index skipped = fetch(backend, components.rows.offsets, first);
  const auto offsets = tabulate<Index>(backend, count + 1, [=] GOKU_DEVICE(Index c) {
    return components.rows.offsets[first + c] - skipped;
  });
  const auto members = components.members.slice(skipped, components.members.size() - skipped);
  return {make_rows(backend, offsets), members,
          tabulate<Id>(backend, members.size(),
                       [=] GOKU_DEVICE(Index i) { return components.of[members[i]] - first; })};
}

/// Σ term(i) over each component's places.
template <class Term>
Buffer<double> totals(Backend& backend, const Large& large, const Term& term) {
  const auto out = allocate<double>(backend, large.rows.count);
  sum_rows<double, 1>(
      backend, large.rows, [=] GOKU_DEVICE(Index, Index i, int) { return term(i); },
      [=] GOKU_DEVICE(Index c, int, double total) { out[c] = total; });
  return out;
}

void centre(Backend& backend, const Large& large, const Buffer<double>& x) {
  const auto total = totals(backend, large, [=] GOKU_DEVICE(Index i) { return x[i]; });
  for_each(backend, x.size(), [=] GOKU_DEVICE(Index i) {
    x[i] -= total[large.of[i]] / double(large.rows.length(large.of[i]));
  });
}

/// L⁺v on the components that still run, and 0 on the others.
Buffer<double> apply_inverse(Backend& backend, const Large& large, PanelSolver<double, 1>& solver,
                             const Buffer<Run>& runs, const double* v) {
  const auto b = solver.b();
  const auto x = solver.x();
  fill(backend, b.panel.cells, 0.0);
  for_each(backend, large.members.size(), [=] GOKU_DEVICE(Index i) {
    const Run& run = runs[large.of[i]];
    if (!run.done) b(large.members[i], 0) = run.gain * v[i];
  });
  solver.solve({Tolerance::energy, kSolveTolerance / std::sqrt(double(large.rows.count))});
  const auto z = tabulate<double>(backend, large.members.size(), [=] GOKU_DEVICE(Index i) {
    const Run& run = runs[large.of[i]];
    return run.done ? 0 : x(large.members[i], 0) / run.gain;
  });
  centre(backend, large, z);
  return z;
}

struct InverseSpace {
  Backend& backend;
  Large large;
  PanelSolver<double, 1> solver;
  Buffer<Run> runs;
  /// L⁺ times each step's vector.
  std::vector<Buffer<double>> images = {};

  template <class Term, class Then>
  void sum(const Term& term, const Then& then) const {
    sum_rows<double, 1>(
        backend, large.rows, [=] GOKU_DEVICE(Index c, Index i, int) { return term(i, c); },
        [=] GOKU_DEVICE(Index c, int, double total) { then(c, Sums{total}); });
  }
  template <class Entry, class Then>
  void multiply(const double* v, const Entry& entry, const Then& then) {
    const double* z = images.emplace_back(apply_inverse(backend, large, solver, runs, v)).data();
    sum([=] GOKU_DEVICE(Index i, Index c) { return v[i] * entry(i, c, z[i]); }, then);
  }
  template <class Entry, class Then>
  void measure(double*, const Entry& entry, const Then& then) const {
    sum([=] GOKU_DEVICE(Index i, Index c) { return square(entry(i, c)); }, then);
  }
  template <class Entry>
  void each(const Entry& entry) const {
    const Id* of = large.of.data();
    for_each(backend, large.of.size(), [=] GOKU_DEVICE(Index i) { entry(i, of[i]); });
  }
};

/// Ends each run that has ruled out a larger eigenvalue. Returns how many runs continue.
Index judge_runs(Backend& backend, const Large& large, const Buffer<Run>& runs,
                 const Lanczos& state) {
  return Index(sum(backend, runs.size(), [=] GOKU_DEVICE(Index c) {
    Run& run = runs[c];
    if (run.done) return false;
    const Tridiagonal t = state.matrix(c);
    const double theta = t.extreme(Side::above);
    const double unlikely = kRisk / std::sqrt(double(large.rows.length(c)));
    run.steps = t.size;
    run.done = t.look(Side::above, kMargin * theta, unlikely) == Beyond::nothing;
    run.gain = 1 / std::sqrt(theta);
    if (run.done) t.leading_vector(theta, run.ritz_vector);
    return !run.done;
  }));
}

/// Unit Fiedler vectors of the large components. `scale` is each one's typical eigenvalue.
Buffer<double> run_lanczos(Backend& backend, const Large& large, const System& system,
                           const Buffer<double>& scale, Random random) {
  const Index n = large.members.size();
  const auto runs = allocate<Run>(backend, large.rows.count);
  for_each(backend, runs.size(), [=] GOKU_DEVICE(Index c) {
    runs[c].gain = std::sqrt(scale[c]);
    runs[c].done = false;
  });
  const auto start = tabulate<double>(
      backend, n, [=] GOKU_DEVICE(Index i) { return random.centred(Key(large.members[i])); });
  centre(backend, large, start);
  LanczosRuns lanczos(InverseSpace{backend, large, {backend, system}, runs}, start, runs.size(),
                      kMaxGuideSteps);
  do {
    if (lanczos.state.steps == kMaxGuideSteps) {
      throw ConvergenceError("Lanczos did not find a Fiedler vector");
    }
    lanczos.step();
  } while (judge_runs(backend, large, runs, lanczos.state) > 0);

  // f is L⁺ times the Ritz vector. L⁺ damps the vector's rough part, which a Rayleigh quotient
  // would magnify.
  const auto f = filled(backend, n, 0.0);
  for (int k = 0; k < lanczos.state.steps; ++k) {
    const auto& z = lanczos.space.images[k];
    for_each(backend, n, [=] GOKU_DEVICE(Index i) {
      const Run& run = runs[large.of[i]];
      if (k < run.steps) f[i] += run.ritz_vector[k] * square(run.gain) * z[i];
    });
  }
  const auto squares = totals(backend, large, [=] GOKU_DEVICE(Index i) { return square(f[i]); });
  for_each(backend, n, [=] GOKU_DEVICE(Index i) { f[i] /= std::sqrt(squares[large.of[i]]); });
  return f;
}

/// The start vector's projection onto λ₂'s eigenspace, as a unit vector.
void project_start(Backend& backend, const SpectrumBatch& batch, const Components& components,
                   Random random, const Buffer<double>& f) {
  const Index size = batch.size;
  for_each(backend, batch.components.size(), [=] GOKU_DEVICE(Index c) {
    const Index n = components.size(batch.components[c]);
    const Id* nodes = &components.members[components.rows.begin(batch.components[c])];
    const double* values = &batch.values[c * size];
    const double repeated = values[0] + 1e-9 * std::abs(values[0]) + 1e-14 * values[size - 1];
    double norm = 0;
    for (Index k = 0; k + 1 < n && values[k] <= repeated; ++k) {
      const double* vector = &batch.vectors[(c * size + k) * size];
      double along = 0;
      for (Index i = 0; i < n; ++i) along += vector[i] * random.centred(Key(nodes[i]));
      for (Index i = 0; i < n; ++i) f[nodes[i]] += along * vector[i];
      norm += square(along);
    }
    for (Index i = 0; i < n; ++i) f[nodes[i]] /= std::sqrt(norm);
  });
}

}  // namespace

Buffer<double> fiedler_guide(Backend& backend, const System& system, Random random) {
  const Edges& edges = system.edges;
  const Components components = system.components;
  const Index n = edges.nodes;
  const auto f = filled(backend, n, 0.0);
  const SmallSpectra small = small_spectra(backend, edges, components, {kDenseGuideNodes});
  for (const SpectrumBatch& batch : small.batches) {
    project_start(backend, batch, components, random, f);
  }
  if (const Index first = small.first_large; first < components.count()) {
    const Large large = large_components(backend, components, first);
    const auto weight = component_weights(backend, components, edges);
    const auto scale = tabulate<double>(backend, large.rows.count, [=] GOKU_DEVICE(Index c) {
      return weight[first + c] / double(large.rows.length(c));
    });
    const auto unit = run_lanczos(backend, large, system, scale, random);
    for_each(backend, unit.size(), [=] GOKU_DEVICE(Index i) { f[large.members[i]] = unit[i]; });
  }
  for_each(backend, n, [=] GOKU_DEVICE(Index u) {
    f[u] *= std::sqrt(double(components.size(components.of[u])) / double(n));
  });
  return f;
}

}  // namespace goku::GOKU_BACKEND
