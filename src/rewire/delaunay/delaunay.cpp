// Delaunay rewiring (Attali et al. 2024).

#include <cmath>

#include "core/text.hpp"
#include "rewire/delaunay/pca.hpp"
#include "rewire/delaunay/triangulation.hpp"
#include "rewire/method.hpp"

namespace goku::cpu {
namespace {

std::vector<Point> read_points(RealPointer coordinates, Index nodes) {
  constexpr double kMostCoordinate = 1e300;
  std::vector<Point> points(nodes);
  for (Index u = 0; u < nodes; ++u) {
    points[u] = {coordinates[2 * u], coordinates[2 * u + 1]};
    if (!(std::abs(points[u].x) <= kMostCoordinate && std::abs(points[u].y) <= kMostCoordinate)) {
      throw InputError(text("the coordinates of node ", u, " are not numbers within ±1e300"));
    }
  }
  return points;
}

void warn(const Triangulation& found, std::vector<std::string>& warnings) {
  if (found.twins > 0) {
    warnings.push_back(text("nodes at the same point as an earlier one are joined only to it: ",
                            found.twins, " in all"));
  }
  if (found.unresolved > 0) {
    warnings.push_back(text("nodes too close to others for Qhull to place are joined only to the ",
                            "nearest: ", found.unresolved, " in all"));
  }
  if (found.collinear) warnings.emplace_back("the points lie on a line, so they are given a path");
}

}  // namespace

template <>
Edit apply(Backend& backend, const InputGraph& input, const FeatureTable& table,
           const DelaunayOptions& options) {
  const Edges& edges = input.edges;
  const Edges none = allocate_edges(backend, edges.nodes, 0);
  if (edges.nodes == 0) return {none};
  const std::vector<Point> points =
      options.coordinates ? read_points(options.coordinates, edges.nodes)
                          : principal_components(backend, table.features, edges.nodes);
  backend.progress.enter("delaunay");
  const Triangulation found = triangulate(points);
  backend.progress.tick();

  const PairCode code(edges.nodes);
  const Index count = std::ssize(found.edges);
  const auto pairs = tabulate<Key>(backend, count, [&](Index i) {
    return code.pack(found.edges[i].first, found.edges[i].second);
  });
  Edit edit = add_pairs(backend, none, pairs, filled<Id>(backend, count, 1));
  if (!options.coordinates) {
    edit.warnings.emplace_back(
        "this is the PCA variant of delaunay: the paper places nodes by UMAP, which can be given "
        "as coordinates");
  }
  warn(found, edit.warnings);
  return edit;
}

}  // namespace goku::cpu
