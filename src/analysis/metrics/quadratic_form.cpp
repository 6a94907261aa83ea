// The extremes of xᵀL'x/xᵀLx, by Lanczos on L'L⁺ in the inner product of L⁺.

#include "analysis/metrics/quadratic_form.hpp"

#include <cmath>
#include <functional>

#include "core/convergence.hpp"
#include "graph/adjacency.hpp"
#include "linalg/eigen/lanczos.hpp"
#include "linalg/eigen/lanczos_record.hpp"

namespace goku::GOKU_BACKEND {
namespace {

using Vector = Panel<double, 1>;

/// BᵀW^½·g for a random g. In expectation, L⁺ times this vector holds equally much of every
/// eigenvector of the pencil (L', L).
Vector random_currents(Backend& backend, const Edges& edges, Random random) {
  const Adjacency adjacency = make_adjacency(backend, edges);
  const auto current = tabulate<double>(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    return std::sqrt(edges.w[e]) * random.centred(edge_item(edges.u[e], edges.v[e]));
  });
  const auto out = allocate_panel<double, 1>(backend, edges.nodes);
  sum_rows<double, 1>(
      backend, adjacency.rows,
      [=] GOKU_DEVICE(Index u, Index arc, int) {
        return (adjacency.neighbour[arc] > u ? 1 : -1) * current[adjacency.edge[arc]];
      },
      [=] GOKU_DEVICE(Index u, int, double total) { out(u, 0) = total; });
  return out;
}

/// The most Lanczos steps. This is far more than certifying a ratio has ever needed.
constexpr int kMostRatioSteps = 1000;

/// The operator L'L⁺ for Lanczos's method, whose vectors are electrical currents. For the latest
/// vector it also keeps x, the potentials of those currents before they were normalised.
struct PencilSpace {
  Backend& backend;
  const System& base;
  LaplacianMatrix<double> other;
  PanelSolver<double, 1> solver;
  double tolerance;
  Vector x;
  /// xᵀLx.
  Buffer<double> energy;

  template <class Entry, class Then>
  void multiply(const double*, const Entry& entry, const Then& then) const {
    const double* potential = x.cells.data();
    const double* squared = energy.data();
    GOKU_BACKEND::multiply(
        backend, other, x,
        [=] GOKU_DEVICE(Index u, int, double flow) {
          entry(u, 0, flow / std::sqrt(*squared));
          return Sums{potential[u] * flow / *squared};
        },
        then);
  }
  /// The solve for x is not exact, so w is replaced by Lx, the exact currents of the x that was
  /// found.
  template <class Entry, class Then>
  void measure(double* w, const Entry& entry, const Then& then) {
    double* potential = x.cells.data();
    double* squared = energy.data();
    for_each(backend, x.rows(), [=] GOKU_DEVICE(Index u) { potential[u] = entry(u, 0); });
    solve_in_energy(backend, base, solver, x, tolerance, x);
    GOKU_BACKEND::multiply(
        backend, base.matrix(), x,
        [=] GOKU_DEVICE(Index u, int, double flow) { return Sums{potential[u] * (w[u] = flow)}; },
        [=] GOKU_DEVICE(int, Sums total) {
          *squared = total.first;
          then(0, total);
        });
  }
  template <class Entry>
  void each(const Entry& entry) const {
    for_each(backend, x.rows(), [=] GOKU_DEVICE(Index u) { entry(u, 0); });
  }
};

LanczosRecord run_lanczos(Backend& backend, const Edges& other, const System& base,
                          double tolerance, Random random,
                          const std::function<bool(const LanczosRecord&)>& enough) {
  backend.progress.enter("quadratic form");
  LanczosRuns run(PencilSpace{backend,
                              base,
                              make_laplacian(backend, other, false).as<double>(),
                              {backend, base},
                              tolerance,
                              allocate_panel<double, 1>(backend, other.nodes),
                              allocate<double>(backend, 1)},
                  random_currents(backend, base.edges, random).cells, 1, kMostRatioSteps);
  for (LanczosRecord record; record.steps() < kMostRatioSteps;) {
    run.step();
    record.add(run.read().back());
    if (record.complete() || enough(record)) return record;
  }
  fail_on_weights("a Lanczos run did not converge");
}

/// With a probability of about `risk`, the start vector's component along a given eigenvector is
/// less than this value.
double hidden_share(const System& base, double risk) {
  return risk / std::sqrt(double(base.edges.nodes));
}

}  // namespace

double greatest_ratio(Backend& backend, const Edges& other, const System& base, Random random) {
  if (other.count() == 0) return 0;
  if (joins_components(backend, other, base.components)) return kInfinity;
  // The number of steps grows as 1/√margin, and steps are slow on a large graph, so a large graph
  // gets a wider margin.
  const double margin = base.edges.count() <= 100'000 ? 1e-3 : 1e-2;
  return run_lanczos(backend, other, base, margin / 100, random,
                     [&](const LanczosRecord& record) {
                       return record.rules_out(Side::above, (1 + margin) * record.most(),
                                               hidden_share(base, 1e-3));
                     })
      .most();
}

Deviation measure_deviation(Backend& backend, const Edges& sample, const System& base,
                            double epsilon, Random random) {
  const auto found = [](const LanczosRecord& record) {
    return larger(record.most() - 1, 1 - record.least());
  };
  const auto within = [&](const LanczosRecord& record, double bound) {
    const double hidden = hidden_share(base, 1e-5);
    return record.rules_out(Side::above, 1 + bound, hidden) &&
           record.rules_out(Side::below, 1 - bound, hidden);
  };
  // A sample that fails still gets ten steps, which show how far off it is. A sample that is still
  // undecided after 80 steps counts as failed.
  const LanczosRecord record =
      run_lanczos(backend, sample, base, 1e-4, random, [&](const LanczosRecord& run) {
        if (found(run) > epsilon) return run.steps() >= 10;
        return run.steps() >= 80 || within(run, smaller(epsilon, 1.1 * found(run)));
      });
  return {found(record), within(record, epsilon)};
}

}  // namespace goku::GOKU_BACKEND
