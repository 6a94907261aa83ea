#include "analysis/diagnosis/diagnose.hpp"

#include <algorithm>
#include <cmath>

#include "analysis/diagnosis/hops.hpp"
#include "analysis/diagnosis/worst_nodes.hpp"
#include "analysis/metrics/compare.hpp"
#include "core/text.hpp"
#include "linalg/eigen/eigenpairs.hpp"

namespace goku::cpu {
namespace {

struct Cut {
  /// How many nodes of the order lie before the cut. 0 means that no cut was found.
  Index size = 0;
  /// A cut of conductance 1 does not count, since its smaller side has no edge within it.
  double conductance = 1 - 1e-9;
};

/// The cut of least conductance between a prefix of `order` and the rest. Node u is at position
/// place[u] of the order.
Cut sweep(const Edges& edges, const Buffer<double>& degree, const Buffer<Id>& order,
          const Buffer<Id>& place) {
  const Index n = edges.nodes;
  // The weight of the cut after position k is the sum of a segment tree's cells from leaf k up to
  // the root. Only positive terms are added, so a light cut among heavy edges keeps its digits.
  std::vector<double> cells(2 * n);
  for (Index e = 0; e < edges.count(); ++e) {
    const auto [first, last] = std::minmax(place[edges.u[e]], place[edges.v[e]]);
    for (Index low = n + first, high = n + last; low < high; low /= 2, high /= 2) {
      if (low % 2 == 1) cells[low++] += edges.w[e];
      if (high % 2 == 1) cells[--high] += edges.w[e];
    }
  }
  for (Index cell = 2; cell < 2 * n; ++cell) cells[cell] += cells[cell / 2];
  std::vector<double> later(n);
  for (Index k = n - 1; k > 0; --k) later[k - 1] = later[k] + degree[order[k]];
  double earlier = degree[order[0]];
  Cut best;
  for (Index k = 1; k < n - 2; ++k) {
    earlier += degree[order[k]];
    const double conductance = cells[n + k] / smaller(earlier, later[k]);
    if (conductance < best.conductance) best = {k + 1, conductance};
  }
  return best;
}

void find_cut(Backend& backend, const System& system, const Adjacency& adjacency,
              const Buffer<Id>& members, Key seed, Diagnosis& out) {
  const Edges& edges = system.edges;
  const ComponentPairs pair =
      component_pairs(backend, edges, system.components,
                      {.normalized = true, .tolerance = 1e-4, .seed = seed}, &system);
  out.spectral_gap = pair.values[0];
  if (edges.nodes < 4) return;
  const auto degree = weighted_degrees(backend, adjacency, edges.w);
  const auto f = tabulate<double>(backend, edges.nodes,
                                  [&](Index u) { return pair.vectors[u] / std::sqrt(degree[u]); });
  const auto order = by_decreasing(backend, f);
  const auto place = places_in(backend, order, edges.nodes);
  const Cut cut = sweep(edges, degree, order, place);
  if (cut.size == 0) return;
  out.conductance = cut.conductance;
  out.cut_nodes = smaller(cut.size, edges.nodes - cut.size);
  const auto inside = [&](Index u) { return (place[u] < cut.size) == (cut.size == out.cut_nodes); };
  for (Index u = 0; u < edges.nodes; ++u) {
    if (inside(u)) out.regions[members[u]] = Region::smaller_side;
  }
  for (Index e = 0; e < edges.count(); ++e) {
    Id u = edges.u[e];
    Id v = edges.v[e];
    if (inside(u) == inside(v)) continue;
    if (inside(v)) std::swap(u, v);
    out.cut_sources.push_back(members[u]);
    out.cut_targets.push_back(members[v]);
  }
}

void find_worst_nodes(Backend& backend, const System& system, const Buffer<Id>& members, Key seed,
                      Diagnosis& out) {
  const auto diagonal = largest_of_inverse_diagonal(backend, system, {seed, Purpose::sketch});
  const auto order = by_decreasing(backend, diagonal);
  for (Index k = 0; k < smaller(kWorstNodes, order.size()); ++k) {
    out.worst_nodes.push_back(members[order[k]]);
    out.worst_resistances.push_back(diagonal[order[k]]);
  }
}

}  // namespace

std::string reach_in_words(Index diameter, double share_within_layers, Index layers) {
  // A sample of the pairs can miss the few that are far apart, which the diameter shows.
  const char* how_many = share_within_layers >= 1 && diameter <= layers ? "All"
                         : share_within_layers >= 0.5                   ? "Most"
                                                                        : "Fewer than half of the";
  return text(how_many, " pairs of nodes are within ", layers, layers == 1 ? " hop" : " hops");
}

Diagnosis diagnose(Backend& backend, const Edges& edges, const DiagnoseOptions& options) {
  const Components components = find_components(backend, edges);
  Diagnosis out;
  out.nodes = edges.nodes;
  out.edges = edges.count();
  out.components = components.count();
  out.regions.resize(edges.nodes);
  out.homophily = homophily(backend, edges, options.labels);
  const Index last = components.count() - 1;
  out.component_nodes = last < 0 ? 0 : components.size(last);
  if (out.edges > 0) {
    const auto members = components.members.slice(components.rows.begin(last), out.component_nodes);
    for (Index i = 0; i < members.size(); ++i) out.regions[members[i]] = Region::larger_side;
    const auto own =
        select(backend, out.edges, [&](Index e) { return components.of[edges.u[e]] == last; });
    const Edges component = renumber(backend, subgraph(backend, edges, own),
                                     places_in(backend, members, edges.nodes), members.size());
    const Adjacency adjacency = make_adjacency(backend, component);
    backend.progress.enter("distances");
    const DiameterBounds bounds = bound_diameter(backend, adjacency);
    out.diameter = bounds.least;
    out.diameter_at_most = bounds.most;
    if (bounds.most > options.layers) {
      out.share_within_layers =
          share_within(backend, adjacency, options.layers, {options.seed, Purpose::probes});
      out.share_exact = component.nodes <= kMostExactSources;
    }
    const System system = make_system(backend, component);
    find_cut(backend, system, adjacency, members, options.seed, out);
    backend.progress.enter("worst nodes");
    find_worst_nodes(backend, system, members, options.seed, out);
  }
  out.advice = text(reach_in_words(out.diameter, out.share_within_layers, options.layers),
                    out.components > 1 ? " in the largest component" : "",
                    ". The graph alone does not show whether a rewiring helps a task; recommend "
                    "tries each method on your features and labels.");
  return out;
}

}  // namespace goku::cpu
