#include "linalg/eigen/small_sparse/pairs.hpp"

#include <cmath>

#include "linalg/eigen/small_sparse/inverse_iteration.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// The graph, from which each team of threads loads the matrix of one component.
struct ComponentMatrices {
  Components components;
  /// Each node's place in Components::members.
  Buffer<Id> place;
  LaplacianMatrix<double> laplacian;
  Buffer<double> mass;

  [[nodiscard]] GOKU_DEVICE Id node(Index c, Index i) const {
    return components.members[components.rows.begin(c) + i];
  }

  /// Loads M^-½·L·M^-½ of component c, divided by a bound on its eigenvalues, which it returns.
  [[nodiscard]] GOKU_DEVICE double load(const Team& team, Index c,
                                        const small_sparse::InverseIteration& s) const {
    const double total_mass = team.sum(s.n, [&](Id i) {
      const Id u = node(c, i);
      const double own = mass.empty() ? 1 : mass[u];
      s.clear(i);
      s.diagonal[i] = 1 / (laplacian.inverse_degree[u] * own);
      s.null_vector[i] = std::sqrt(own);
      return own;
    });
    const double bound = team.sum(1, [&](int) {
      double most = 0;
      for (Id i = 0, edge = 0; i < s.n; ++i) {
        most = larger(most, s.diagonal[i]);
        const Id u = node(c, i);
        for (Index arc = laplacian.rows.begin(u); arc < laplacian.rows.end(u); ++arc) {
          if (laplacian.neighbour[arc] < u) continue;
          const Id k = Id(place[laplacian.neighbour[arc]] - components.rows.begin(c));
          s.off_diagonal[edge] = -laplacian.weight[arc] / (s.null_vector[i] * s.null_vector[k]);
          s.join(edge++, i, k);
        }
      }
      // Twice the largest diagonal entry bounds the eigenvalues. The irregular factor 2.0137 keeps
      // the shifts away from the simple numbers that are eigenvalues of a molecule's parts, at
      // which a pivot would be 0.
      return 2.0137 * most;
    });
    const double scale = 1 / bound;
    const double to_unit = 1 / std::sqrt(total_mass);
    team.each(s.edges, [&](Id e) { s.off_diagonal[e] *= scale; });
    team.each(s.n, [&](Id i) {
      s.diagonal[i] *= scale;
      s.null_vector[i] *= to_unit;
    });
    return bound;
  }
};

}  // namespace

Buffer<Id> bisect_small_components(Backend& backend, const Components& components,
                                   const FiedlerOptions& options, const ComponentPairs& out,
                                   const Buffer<std::uint8_t>& left) {
  const Index stride = out.stride;
  const Rows rows = out.laplacian.rows;
  const double room = backend.direct ? backend.memory.workspace_bytes() : 0;
  const auto edges = allocate<Id>(backend, components.count());
  const auto bytes = tabulate<Id>(backend, components.count(), [=] GOKU_DEVICE(Index c) -> Index {
    const Index n = components.size(c);
    const Index count = smaller(stride, n - 1);
    left[c] = n > 1 ? 1 : 0;
    if (n < kLeastBisectedNodes || n > kMostBisectedNodes || count > kMostBisectedPairs) return 0;
    Index arcs = 0;
    for (Index i = components.rows.begin(c); i < components.rows.end(c); ++i)
      arcs += rows.length(components.members[i]);
    edges[c] = Id(arcs / 2);
    if (double(edges[c] - n + 1) > kMostBisectedCyclesPerNode * double(n)) return 0;
    const auto needed = small_sparse::InverseIteration(nullptr, int(n), edges[c], int(count)).bytes;
    return double(needed) <= room ? Index(needed) : 0;
  });
  const auto is_tried = [=] GOKU_DEVICE(Index c) -> bool { return bytes[c] > 0; };
  if (find_first(backend, bytes.size(), is_tried) == bytes.size()) return backend.select(left);

  const ComponentMatrices matrices{components, places_in(backend, components.members, rows.count),
                                   out.laplacian.as<double>(), out.mass};
  const auto values = out.values;
  const auto vectors = out.vectors;
  const double tolerance = options.tolerance;
  const auto seed = std::uint32_t(Random{options.seed, Purpose::start_vector}.bits(0).low);
  for_each_team(backend, bytes, [=] GOKU_DEVICE(const Team& team, Index c, unsigned char* memory) {
    const int n = int(matrices.components.size(c));
    const small_sparse::InverseIteration s(memory, n, edges[c], smaller(int(stride), n - 1));
    const double bound = matrices.load(team, c, s);
    if (team.sum(1, [&](int) { return s.eliminate() ? 1 : 0; }) == 0) return;
    s.narrow(team);
    if (!s.finish(team, tolerance, seed)) return;
    team.each(n, [&](Id i) {
      double* own = &vectors[matrices.node(c, i) * stride];
      for (int j = 0; j < s.count; ++j) own[j] = s.row(s.vectors, i)[j];
    });
    team.once([&] {
      // Rounding must not put the copies of a repeated eigenvalue out of order.
      double value = 0;
      for (int j = 0; j < s.count; ++j)
        values[c * stride + j] = value = larger(value, bound * s.values[j]);
      left[c] = 0;
    });
  });
  const auto most_nodes = filled<Key>(backend, 1, 0);
  for_each(backend, bytes.size(), [=] GOKU_DEVICE(Index c) {
    if (is_tried(c) && left[c] == 0) atomic_max(most_nodes[0], Key(components.size(c)));
  });
  const Later<Key> largest_solved(backend, most_nodes);
  const auto listed = backend.select(left);
  backend.solves.note_path(SolverPath::factor, Index(largest_solved.get()[0]));
  return listed;
}

}  // namespace goku::GOKU_BACKEND
