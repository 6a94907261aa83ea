// The extremes of xᵀL'x/xᵀLx, by Lanczos on L⁺L' in L's inner product.

#include "analysis/metrics/quadratic_form.hpp"

#include <cmath>
#include <functional>

#include "core/convergence.hpp"
#include "graph/adjacency.hpp"
#include "linalg/eigen/lanczos_record.hpp"

namespace goku::GOKU_BACKEND {
namespace {

using Vector = Panel<double, 1>;

/// BᵀW^½·g for a random g. L⁺ of it has all the pencil's eigenvectors equally.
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

/// Sets y = Lx, and returns xᵀLx.
double apply(Backend& backend, const LaplacianMatrix<double>& matrix, const Vector& x,
             const Vector& y) {
  const auto energy = allocate<double>(backend, 1);
  multiply(
      backend, matrix, x,
      [=] GOKU_DEVICE(Index u, int, double flow) {
        y(u, 0) = flow;
        return Sums{x(u, 0) * flow};
      },
      [=] GOKU_DEVICE(int, Sums total) { energy[0] = total.first; });
  return larger(0.0, fetch(backend, energy));
}

LanczosRecord run_lanczos(Backend& backend, const Edges& other, const System& base,
                          double tolerance, Random random,
                          const std::function<bool(const LanczosRecord&)>& enough) {
  backend.progress.enter("quadratic form");
  const Index n = other.nodes;
  const auto numerator = make_laplacian(backend, other, false).as<double>();
  PanelSolver<double, 1> solver(backend, base.hierarchy);
  const auto r = random_currents(backend, base.edges, random);
  const auto v = allocate_panel<double, 1>(backend, n);
  Vector lv{filled(backend, n, 0.0)};
  Vector previous{filled(backend, n, 0.0)};
  LanczosRecord record;
  // v is left as the solver gives it, of norm β in L.
  for (double alpha = -1, last_beta = 1;;) {
    std::swap(lv, previous);
    solve_in_energy(backend, base, solver, r, tolerance, v);
    const double beta = std::sqrt(apply(backend, base.matrix, v, lv));
    if (alpha >= 0) {
      record.add(alpha, beta);
      if (record.complete() || enough(record)) return record;
    }
    alpha = apply(backend, numerator, v, r) / square(beta);
    if (std::isnan(alpha)) fail_on_weights("a Lanczos run overflowed");
    for_each(backend, n, [=] GOKU_DEVICE(Index u) {
      r(u, 0) = (r(u, 0) - alpha * lv(u, 0)) / beta - beta / last_beta * previous(u, 0);
    });
    last_beta = beta;
  }
}

/// The start vector has less than this of a given eigenvector with about this probability.
double hidden_share(const System& base, double risk) {
  return risk / std::sqrt(double(base.edges.nodes));
}

}  // namespace

double greatest_ratio(Backend& backend, const Edges& other, const System& base, Random random) {
  if (other.count() == 0) return 0;
  if (joins_components(backend, other, base.components)) return kInfinity;
  const double margin = base.edges.count() <= 100'000 ? 1e-3 : 1e-2;
  return run_lanczos(backend, other, base, margin / 100, random,
                     [&](const LanczosRecord& record) {
                       if (record.steps() > 1000) fail_on_weights("a Lanczos run did not converge");
                       return record.rules_out_above((1 + margin) * record.most(),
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
    return record.rules_out_above(1 + bound, hidden) && record.rules_out_below(1 - bound, hidden);
  };
  // Ten steps show how far off a failure is. A sample too close to call by 80 counts as one.
  const LanczosRecord record =
      run_lanczos(backend, sample, base, 1e-4, random, [&](const LanczosRecord& run) {
        if (found(run) > epsilon) return run.steps() >= 10;
        return run.steps() >= 80 || within(run, smaller(epsilon, 1.1 * found(run)));
      });
  return {found(record), within(record, epsilon)};
}

}  // namespace goku::GOKU_BACKEND
