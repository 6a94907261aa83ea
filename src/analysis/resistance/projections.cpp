#include "analysis/resistance/projections.hpp"

#include <cmath>
#include <limits>

#include "core/convergence.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// b = BᵀW^½·Q, with bit c of an edge's word as its sign in column c.
template <class T>
void project(Backend& backend, const Projected& graph, const Buffer<std::uint32_t>& signs,
             int shift, const NodePanel<T, kProjectionWidth>& b) {
  const Id* edge = graph.adjacency.edge.data();
  const Id* neighbour = graph.adjacency.neighbour.data();
  const double* w = graph.edges.w.data();
  sum_rows<T, kProjectionWidth>(
      backend, graph.adjacency.rows,
      [=] GOKU_DEVICE(Index u, Index arc, int c) {
        const auto reversed = std::uint32_t(std::int32_t(neighbour[arc] - Id(u)) >> 31);
        const auto bit = std::int32_t(((signs[edge[arc]] ^ reversed) >> shift >> c) & 1U);
        return std::sqrt(T(w[edge[arc]])) * T(2 * bit - 1);
      },
      [=] GOKU_DEVICE(Index u, int c, T total) { b(u, c) = total; });
}

/// smooth = PZ, summed as Z − D⁻¹LZ. Returns whether every d·Z² is under `limit`.
template <class T>
bool average_neighbours(Backend& backend, const Projected& graph,
                        const NodePanel<T, kProjectionWidth>& z,
                        const Panel<T, kProjectionWidth>& smooth, T limit) {
  const Id* edge = graph.adjacency.edge.data();
  const Id* neighbour = graph.adjacency.neighbour.data();
  const double* w = graph.edges.w.data();
  const double* degree = graph.degree.data();
  const auto excess = allocate<double>(backend, kProjectionWidth);
  sum_rows<T, kProjectionWidth>(
      backend, graph.adjacency.rows,
      [=] GOKU_DEVICE(Index u, Index arc, int c) {
        return T(w[edge[arc]]) * (z(u, c) - z(neighbour[arc], c));
      },
      [=] GOKU_DEVICE(Index u, int c, T flow) {
        smooth(u, c) = z(u, c) - flow * T(degree[u] > 0 ? 1 / degree[u] : 0);
        return Sums{larger(T(degree[u]) * square(z(u, c)), limit) - limit};
      },
      [=] GOKU_DEVICE(int c, Sums total) { excess[c] = total.first; });
  return sum(backend, kProjectionWidth, [=] GOKU_DEVICE(Index c) { return excess[c]; }) == 0;
}

Buffer<std::uint32_t> draw_signs(Backend& backend, const Edges& edges, Random random, Index block) {
  return tabulate<std::uint32_t>(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    return random.bits(edge_item(edges.u[e], edges.v[e]), block).low;
  });
}

}  // namespace

Projected make_projected(Backend& backend, const Edges& edges) {
  const Adjacency adjacency = make_adjacency(backend, edges);
  return {edges, adjacency, weighted_degrees(backend, adjacency, edges.w)};
}

template <class T>
Projections<T>::Projections(Backend& backend, const Projected& graph, const System& system,
                            double error, Random random)
    : backend_(backend), graph_(graph), solver_(backend, system), error_(error), random_(random) {}

template <class T>
Panel<T, kProjectionWidth> Projections<T>::panel(Index index) {
  // The solve overwrites b, so the memory of b is free to hold the result.
  const Panel<T, kProjectionWidth> smooth = solver_.b().panel;
  if (index == solved_) return smooth;
  solved_ = kNone;
  if (index / 2 != signs_block_) {
    signs_ = draw_signs(backend_, graph_.edges, random_, signs_block_ = index / 2);
  }
  project(backend_, graph_, signs_, int(index % 2) * kProjectionWidth, solver_.b());
  // A relative error δ in energy changes the terms by 2δ of their size, RMS, and so adds to their
  // noise.
  solver_.solve({Tolerance::energy, error_ / 5});
  // R ≥ 1/d, so rounding Z changes a difference of two entries by at most the share ε·Z·√d.
  const auto limit = T(square(error_ / 8 / std::numeric_limits<T>::epsilon()));
  if (!average_neighbours(backend_, graph_, solver_.x(), smooth, limit)) {
    fail_on_weights("the resistances lost their digits");
  }
  solved_ = index;
  return smooth;
}

template class Projections<float>;
template class Projections<double>;

}  // namespace goku::GOKU_BACKEND
