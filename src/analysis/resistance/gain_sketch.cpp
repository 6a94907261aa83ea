#include "analysis/resistance/gain_sketch.hpp"

#include <cmath>

#include "graph/adjacency.hpp"

namespace goku::GOKU_BACKEND {
namespace {

constexpr int kFar = GainSketch::kFar;
constexpr int kColumns = GainSketch::kColumns;

/// The entry of Q in a column, from an item's bits.
GOKU_DEVICE double sign(Key bits, int column) {
  const double size = 1 / std::sqrt(double(column < kFar ? kFar : kColumns - kFar));
  return (bits >> column & 1U) != 0 ? size : -size;
}

void project_edges(Backend& backend, const Edges& edges, Random random,
                   const Panel<double, 16>& r) {
  const Adjacency adjacency = make_adjacency(backend, edges);
  const auto bits = tabulate<Key>(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    return random.bits(edge_item(edges.u[e], edges.v[e])).high;
  });
  sum_rows<double, 16>(
      backend, adjacency.rows,
      [=] GOKU_DEVICE(Index u, Index arc, int c) {
        const Id e = adjacency.edge[arc];
        return std::sqrt(edges.w[e]) * sign(edges.u[e] == u ? bits[e] : ~bits[e], kFar + c);
      },
      [=] GOKU_DEVICE(Index u, int c, double total) { r(u, c) = total; });
}

}  // namespace

void solve_centred(Backend& backend, const System& system, PanelSolver<double, 16>& solver,
                   const Panel<double, 16>& r, double tolerance, const Panel<double, 16>& x) {
  solve_in_energy(backend, system, solver, r, tolerance, x);
  const auto mean = mean_by_component<16>(backend, system.components,
                                          [=] GOKU_DEVICE(Id u, int c) { return x(u, c); });
  const auto of = system.components.of;
  for_cells<16>(backend, x.rows(), [=] GOKU_DEVICE(Index u, int c) { x(u, c) -= mean(of[u], c); });
}

GainSketch make_gain_sketch(Backend& backend, const System& system, Random random) {
  const Index n = system.edges.nodes;
  const auto table = allocate<double>(backend, n * kColumns);
  const auto x = allocate_panel<double, 16>(backend, n);
  const auto bits =
      tabulate<Key>(backend, n, [=] GOKU_DEVICE(Index u) { return random.bits(Key(u)).low; });
  PanelSolver<double, 16> solver(backend, system);
  for (int first = 0; first < kColumns; first += 16) {
    if (first < kFar) {
      for_cells<16>(backend, n,
                    [=] GOKU_DEVICE(Index u, int c) { x(u, c) = sign(bits[u], first + c); });
    } else {
      project_edges(backend, system.edges, random, x);
    }
    solve_centred(backend, system, solver, x, 0.01, x);
    for_cells<16>(backend, n,
                  [=] GOKU_DEVICE(Index u, int c) { table[u * kColumns + first + c] = x(u, c); });
  }
  return {table};
}

// The edge subtracts zzᵀ/(1 + R) from L⁺, and adds its own row of random signs to BᵀQ.
void add_to_sketch(Backend& backend, const GainSketch& sketch, Id u, Id v, const Buffer<double>& z,
                   Random random) {
  const auto table = sketch.table;
  const auto along = tabulate<double>(backend, kColumns, [=] GOKU_DEVICE(Index c) {
    const double own = c < kFar ? 0 : sign(random.bits(edge_item(u, v)).high, int(c));
    return (own - table[Index{u} * kColumns + c] + table[Index{v} * kColumns + c]) /
           (1 + z[u] - z[v]);
  });
  for_each(backend, table.size(), [=] GOKU_DEVICE(Index cell) {
    table[cell] += z[cell / kColumns] * along[cell % kColumns];
  });
}

}  // namespace goku::GOKU_BACKEND
