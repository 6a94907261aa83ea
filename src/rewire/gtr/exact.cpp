// GTR by scoring every pair.

#include <cmath>
#include <cstdint>

#include "rewire/gtr/gtr.hpp"
#include "rewire/method.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// M = L⁺ and S = M², each stored as its upper triangle, row by row.
struct Triangles {
  Rows rows;
  Buffer<double> m;
  Buffer<double> s;
  /// Whether the cell's pair is a non-edge within a component.
  Buffer<std::uint8_t> open;

  [[nodiscard]] GOKU_DEVICE Index cell(Index u, Index v) const {
    return rows.begin(smaller(u, v)) + larger(u - v, v - u);
  }
};

Triangles make_triangles(Backend& backend, const System& system) {
  const Edges edges = system.edges;
  const Index n = edges.nodes;
  const Rows rows =
      make_rows(backend, partial_sums(backend, n, [=] GOKU_DEVICE(Index u) { return n - u; }));
  const Triangles t{rows, allocate<double>(backend, rows.entries),
                    allocate<double>(backend, rows.entries),
                    allocate<std::uint8_t>(backend, rows.entries)};
  const auto of = system.components.of;
  const auto x = allocate_panel<double, 16>(backend, n);
  const auto y = allocate_panel<double, 16>(backend, n);
  PanelSolver<double, 16> solver(backend, system);
  for (Index first = 0; first < n; first += 16) {
    const auto nodes = tabulate<Id>(backend, 16, [=] GOKU_DEVICE(Index c) { return first + c; });
    solve_for_nodes(backend, system, solver, nodes, 1e-11, x);
    solve_centred(backend, system, solver, x, 1e-11, y);
    for_each(backend, smaller(n, first + 16) * 16, [=] GOKU_DEVICE(Index i) {
      const Index u = i / 16;
      const Index v = first + i % 16;
      if (v < u || v >= n) return;
      t.m[t.cell(u, v)] = x.cells[i];
      t.s[t.cell(u, v)] = y.cells[i];
      t.open[t.cell(u, v)] = u != v && of[u] == of[v] ? 1 : 0;
    });
  }
  for_each(backend, edges.count(),
           [=] GOKU_DEVICE(Index e) { t.open[t.cell(edges.u[e], edges.v[e])] = 0; });
  return t;
}

/// One node's entries of the update for a new edge: M −= z·zᵀ and S −= y·zᵀ + z·yᵀ. The constant
/// factors are folded into z and y.
struct Update {
  double z;
  double y;
  /// The node's diagonal entries of M and S after the update.
  double m;
  double s;
};

/// The update for the pair that was added last. If the pair is kNone, the update changes nothing.
Buffer<Update> make_update(Backend& backend, const Triangles& t, NodePair pair) {
  const Index n = t.rows.count;
  return tabulate<Update>(backend, n, [=] GOKU_DEVICE(Index i) {
    Update own{0, 0, t.m[t.cell(i, i)], t.s[t.cell(i, i)]};
    if (pair.u == kNone) return own;
    const auto along = [&](const Buffer<double>& a, Index j) {
      return a[t.cell(j, pair.u)] - a[t.cell(j, pair.v)];
    };
    const double c = 1 / (1 + along(t.m, pair.u) - along(t.m, pair.v));
    const double squares = along(t.s, pair.u) - along(t.s, pair.v);
    own.z = std::sqrt(c) * along(t.m, i);
    own.y = std::sqrt(c) * along(t.s, i) - c * squares * own.z / 2;
    own.m -= own.z * own.z;
    own.s -= 2 * own.y * own.z;
    if (i == 0) t.open[t.cell(pair.u, pair.v)] = 0;
    return own;
  });
}

GOKU_DEVICE double score(const Triangles& t, Index cell, const Update& u, const Update& v) {
  return t.open[cell] != 0 ? (u.s + v.s - 2 * t.s[cell]) / (1 + u.m + v.m - 2 * t.m[cell]) : 0;
}

/// Applies the update and finds the next pair, in one pass. Returns two kNone if no pair is left.
NodePair update_and_choose(Backend& backend, const Triangles& t, const Buffer<Update>& updates) {
  const Index n = t.rows.count;
  const auto row_best = filled<Key>(backend, n, 0);
  sum_rows<double, 1>(
      backend, t.rows,
      [=] GOKU_DEVICE(Index u, Index cell, int) {
        const Update a = updates[u];
        const Update b = updates[u + cell - t.rows.begin(u)];
        t.m[cell] -= a.z * b.z;
        t.s[cell] -= a.y * b.z + a.z * b.y;
        atomic_max(row_best[u], ordered_bits(larger(0.0, score(t, cell, a, b))));
        return 0.0;
      },
      [] GOKU_DEVICE(Index, int, double) {});
  const double best =
      largest(backend, n, [=] GOKU_DEVICE(Index u) { return from_ordered_bits(row_best[u]); });
  if (best == 0) return {kNone, kNone};
  const double tied = best * (1 - kTie);
  const Index u = find_first(
      backend, n, [=] GOKU_DEVICE(Index i) { return from_ordered_bits(row_best[i]) >= tied; });
  // This pass may round differently from the pass above, so its threshold is slightly lower.
  const Index v =
      u + find_first(backend, n - u, [=] GOKU_DEVICE(Index i) {
        return score(t, t.rows.begin(u) + i, updates[u], updates[u + i]) >= tied * (1 - kTie / 8);
      });
  if (v >= n) throw ConvergenceError("gtr's scores are lost in rounding");
  return {Id(u), Id(v)};
}

}  // namespace

std::vector<NodePair> choose_exactly(Backend& backend, const Edges& edges, Index steps) {
  backend.memory.require("exact gtr", 8.5 * square(double(edges.nodes)));
  const Triangles t = make_triangles(backend, make_system(backend, edges));
  std::vector<NodePair> pairs;
  for (NodePair last{kNone, kNone}; std::ssize(pairs) < steps; pairs.push_back(last)) {
    backend.progress.tick();
    last = update_and_choose(backend, t, make_update(backend, t, last));
    if (last.u == kNone) break;
  }
  return pairs;
}

}  // namespace goku::GOKU_BACKEND
