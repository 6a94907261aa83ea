#include "analysis/diagnosis/worst_nodes.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <vector>

#include "analysis/resistance/gain_sketch.hpp"
#include "analysis/resistance/total_resistance.hpp"
#include "linalg/direct/factor.hpp"

namespace goku::cpu {
namespace {

/// With G the inverse that is grounded at one node, L⁺_uu = G_uu − 2·(G1)_u/n + 1ᵀG1/n².
Buffer<double> diagonal_by_factor(Backend& backend, const Factor& factor, Index n) {
  const auto grounded = invert_selected(backend, factor).to_ground;
  const auto row = factor_positions(factor);
  const auto row_mean = allocate_panel<double, 1>(backend, n);
  substitute(backend, factor, Panel<double, 1>{filled(backend, n, 1 / double(n))}, row_mean);
  const double mean = sum(backend, n, [&](Index i) { return row_mean(i, 0); }) / double(n);
  return tabulate<double>(
      backend, n, [&](Index u) { return grounded[row[u]] - 2 * row_mean(row[u], 0) + mean; });
}

/// A likely upper bound on each L⁺_uu. For random signs q, y = L⁺BᵀW^½q has the covariance L⁺. So
/// L⁺_uu is (1 − 2/n)/d_u plus the variance of y's weighted mean over u's neighbours. Only that
/// variance is estimated, and 32 samples give at least half of it 99 times in 100.
Buffer<double> bound_diagonal(Backend& backend, const System& system,
                              PanelSolver<double, 16>& solver, const Panel<double, 16>& x,
                              Random random) {
  constexpr int kPanels = 2;
  const Edges& edges = system.edges;
  const auto degree = filled(backend, edges.nodes, 0.0);
  for (Index e = 0; e < edges.count(); ++e)
    degree[edges.u[e]] += edges.w[e], degree[edges.v[e]] += edges.w[e];
  const auto bound = tabulate<double>(backend, edges.nodes, [&](Index u) { return 1 / degree[u]; });
  const auto flows = allocate_panel<double, 16>(backend, edges.nodes);
  for (int panel = 0; panel < kPanels; ++panel) {
    fill(backend, flows.cells, 0.0);
    for (Index e = 0; e < edges.count(); ++e) {
      const Key bits = random.bits(Key(e), panel).low;
      const double root = std::sqrt(edges.w[e]);
      for (int c = 0; c < 16; ++c) {
        const double flow = root * (2 * double(bits >> c & 1U) - 1);
        flows(edges.u[e], c) += flow, flows(edges.v[e], c) -= flow;
      }
    }
    std::copy_n(flows.cells.data(), flows.cells.size(), x.cells.data());
    solve_centred(backend, system, solver, x, 0.05, x);
    // Since Ly equals `flows`, the weighted mean of y over u's neighbours is y_u − flows_u/d_u.
    for (Index cell = 0; cell < x.cells.size(); ++cell) {
      const double mean = x.cells[cell] - flows.cells[cell] / degree[cell / 16];
      bound[cell / 16] += 2 * square(mean) / (16 * kPanels);
    }
  }
  return bound;
}

}  // namespace

Buffer<Id> by_decreasing(Backend& backend, const Buffer<double>& values) {
  // Adding 0 turns −0 into 0.
  auto keys =
      tabulate<Key>(backend, values.size(), [&](Index u) { return ~signed_key(values[u] + 0.0); });
  return sort_positions(backend, keys, 64);
}

Buffer<double> largest_of_inverse_diagonal(Backend& backend, const System& system, Random random) {
  // The most nodes to solve for. If more nodes are nearly tied, as on a large solid mesh, the
  // search ends before it has ruled all of them out.
  constexpr Index kMostSolvedNodes = 128;
  const Index n = system.edges.nodes;
  // The three terms of the factor's formula cancel, which loses as many digits as the weights span.
  if (system.factor && weight_range(backend, system.edges).spread() <= kMaxDenseSpread) {
    return diagonal_by_factor(backend, *system.factor, n);
  }
  PanelSolver<double, 16> solver(backend, system);
  const auto x = allocate_panel<double, 16>(backend, n);
  const bool solves_all = n <= kMaxExactNodes;
  const auto bound = solves_all ? filled(backend, n, kInfinity)
                                : bound_diagonal(backend, system, solver, x, random);
  const auto nodes = by_decreasing(backend, bound).slice(0, solves_all ? n : kMostSolvedNodes);
  const auto diagonal = filled(backend, n, 0.0);
  std::vector<double> found(kWorstNodes);
  for (Index first = 0; first < nodes.size(); first += 16) {
    if (bound[nodes[first]] <= 1.01 * found[kWorstNodes - 1]) break;
    const int count = int(smaller<Index>(16, nodes.size() - first));
    fill(backend, x.cells, 0.0);
    for (int c = 0; c < count; ++c) x(nodes[first + c], c) = 1;
    solve_centred(backend, system, solver, x, 1e-2, x);
    for (int c = 0; c < count; ++c)
      found.push_back(diagonal[nodes[first + c]] = x(nodes[first + c], c));
    std::ranges::sort(found, std::greater());
  }
  return diagonal;
}

}  // namespace goku::cpu
