#include "analysis/resistance/sketch.hpp"

#include <cmath>

#include "graph/blocks.hpp"

namespace goku::GOKU_BACKEND {
namespace {

template <class T>
Reals project_all(Backend& backend, const Projected& graph, const System& system, double error,
                  Index columns, Random random) {
  const auto table = allocate<T>(backend, graph.edges.nodes * columns);
  Projections<T> projections(backend, graph, system, error, random);
  for (Index first = 0; first < columns; first += kProjectionWidth) {
    const auto panel = projections.panel(first / kProjectionWidth);
    for_cells<kProjectionWidth>(backend, panel.rows(), [=] GOKU_DEVICE(Index u, int c) {
      table[u * columns + first + c] = panel(u, c);
    });
  }
  if constexpr (std::is_same_v<T, float>) {
    return {{}, table};
  } else {
    return {table, {}};
  }
}

template <class T>
Buffer<double> mean_squares(Backend& backend, const T* table, Index columns, const Pairs& pairs) {
  const auto out = allocate<double>(backend, pairs.u.size());
  const Id* u = pairs.u.data();
  const Id* v = pairs.v.data();
  sum_terms(
      backend, out.size(), columns,
      [=] GOKU_DEVICE(Index i, Index j) {
        return double(square(table[u[i] * columns + j] - table[v[i] * columns + j]));
      },
      [=] GOKU_DEVICE(Index i, double total) { out[i] = total / double(columns); });
  return out;
}

/// Like mean_squares, but a panel at a time.
template <class T>
Buffer<double> stream_squares(Backend& backend, const Sketch& sketch, const System& system,
                              const Pairs& pairs, double error, Random random) {
  const auto out = filled(backend, pairs.u.size(), 0.0);
  const double share = double(kProjectionWidth) / double(sketch.columns);
  Projections<T> projections(backend, sketch.graph, system, error, random);
  for (Index panel = 0; panel < sketch.columns / kProjectionWidth; ++panel) {
    const auto part =
        mean_squares(backend, projections.panel(panel).cells.data(), kProjectionWidth, pairs);
    for_each(backend, out.size(), [=] GOKU_DEVICE(Index i) { out[i] += share * part[i]; });
  }
  return out;
}

/// A Sketch with everything set but its table, `rows`.
Sketch prepare(Backend& backend, const Edges& edges, double error) {
  backend.progress.enter("sketch");
  // One column's variance is at most 2R².
  const Index columns =
      divide_up(std::lround(2 / square(error)), kProjectionWidth) * kProjectionWidth;
  return {make_projected(backend, edges),
          find_components(backend, edges),
          find_bridges(backend, edges),
          columns,
          {}};
}

/// Turns the pairs' mean squares into their resistances.
Buffer<double> add_known_terms(Backend& backend, const Sketch& sketch, const Pairs& pairs,
                               const Buffer<double>& out) {
  for_each(backend, out.size(), [=] GOKU_DEVICE(Index i) {
    const Id u = smaller(pairs.u[i], pairs.v[i]);
    const Id v = larger(pairs.u[i], pairs.v[i]);
    if (u == v || sketch.components.of[u] != sketch.components.of[v]) {
      out[i] = u == v ? 0 : kInfinity;
      return;
    }
    const Edges& edges = sketch.graph.edges;
    const Index e = edges.place_of(u, v);
    const double w = edges.is(e, u, v) ? edges.w[e] : 0;
    const double a = 1 / sketch.graph.degree[u];
    const double b = 1 / sketch.graph.degree[v];
    out[i] = w > 0 && sketch.is_bridge[e] != 0 ? 1 / w : a + b - 2 * w * a * b + out[i];
  });
  return out;
}

}  // namespace

Sketch make_sketch(Backend& backend, const Edges& edges, double error, Random random) {
  Sketch sketch = prepare(backend, edges, error);
  backend.memory.require_spare("the sketch", 4 * double(edges.nodes) * double(sketch.columns));
  const System system = make_system(backend, edges, kRoughSolves, {&sketch.components});
  sketch.rows = in_fastest_precision(backend, system, [&](auto zero) {
    return project_all<decltype(zero)>(backend, sketch.graph, system, error, sketch.columns,
                                       random);
  });
  return sketch;
}

Buffer<double> query_sketch(Backend& backend, const Sketch& sketch, const Pairs& pairs) {
  return add_known_terms(
      backend, sketch, pairs,
      sketch.rows.fp64.empty()
          ? mean_squares(backend, sketch.rows.fp32.data(), sketch.columns, pairs)
          : mean_squares(backend, sketch.rows.fp64.data(), sketch.columns, pairs));
}

Buffer<double> estimate_pairs(Backend& backend, const Edges& edges, const Pairs& pairs,
                              double error, Random random) {
  const Sketch sketch = prepare(backend, edges, error);
  const System system = make_system(backend, edges, kRoughSolves, {&sketch.components});
  return add_known_terms(
      backend, sketch, pairs, in_fastest_precision(backend, system, [&](auto zero) {
        return stream_squares<decltype(zero)>(backend, sketch, system, pairs, error, random);
      }));
}

}  // namespace goku::GOKU_BACKEND
