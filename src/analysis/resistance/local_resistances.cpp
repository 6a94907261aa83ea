#include "analysis/resistance/local_resistances.hpp"

#include "graph/adjacency.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// The conductance of w in series with the conductance total − own.
GOKU_DEVICE double through(double w, double total, double own) {
  const double rest = larger(total - own, 0.0);
  return w * rest / (w + rest);
}

/// A node's Σ h before the first round, which is its degree, and after that round. Each arc's h
/// follows from those of its ends, so no h is stored.
struct Conductances {
  double degree;
  double after_one_round;
};

GOKU_DEVICE double after_two_rounds(double w, const Conductances& from, const Conductances& to) {
  return through(w, to.after_one_round, through(w, from.degree, w));
}

}  // namespace

Buffer<double> local_resistances(Backend& backend, const Edges& edges,
                                 const std::function<void(const Buffer<double>&)>& complete) {
  const Adjacency adjacency = make_adjacency(backend, edges);
  const auto neighbour = adjacency.neighbour;
  const auto weight = gather(backend, edges.w, adjacency.edge);
  const auto degree = allocate<double>(backend, edges.nodes);
  const auto seen = allocate<Conductances>(backend, edges.nodes);
  const auto total = allocate<double>(backend, edges.nodes);
  sum_rows<double, 1>(
      backend, adjacency.rows, [=] GOKU_DEVICE(Index, Index arc, int) { return weight[arc]; },
      [=] GOKU_DEVICE(Index u, int, double sum) { degree[u] = sum; });
  if (complete) complete(degree);
  sum_rows<double, 1>(
      backend, adjacency.rows,
      [=] GOKU_DEVICE(Index, Index arc, int) {
        return through(weight[arc], degree[neighbour[arc]], weight[arc]);
      },
      [=] GOKU_DEVICE(Index u, int, double sum) { total[u] = sum; });
  if (complete) complete(total);
  for_each(backend, edges.nodes, [=] GOKU_DEVICE(Index u) { seen[u] = {degree[u], total[u]}; });
  sum_rows<double, 1>(
      backend, adjacency.rows,
      [=] GOKU_DEVICE(Index u, Index arc, int) {
        return after_two_rounds(weight[arc], seen[u], seen[neighbour[arc]]);
      },
      [=] GOKU_DEVICE(Index u, int, double sum) { total[u] = sum; });
  if (complete) complete(total);
  return tabulate<double>(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    const Id u = edges.u[e];
    const Id v = edges.v[e];
    const double w = edges.w[e];
    const double at_u = larger(total[u] - after_two_rounds(w, seen[u], seen[v]), 0.0);
    const double at_v = larger(total[v] - after_two_rounds(w, seen[v], seen[u]), 0.0);
    return at_u + at_v > 0 ? (at_u + at_v) / (w * (at_u + at_v) + at_u * at_v) : 1 / w;
  });
}

}  // namespace goku::GOKU_BACKEND
