#include "reference/densify.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <tuple>

#include "reference/dense.hpp"
#include "reference/picker.hpp"
#include "rewire/goku/budget.hpp"
#include "rewire/goku/formulas.hpp"

namespace goku::reference {
namespace {

std::set<Ends> draw_candidates(const Network& graph, const std::vector<double>& f,
                               const std::vector<Index>& room, Index count, Random random,
                               int round) {
  const Components components = find_components(graph);
  const auto label = component_labels(components, graph.nodes);
  const auto deg = neighbour_counts(graph);
  double mean = 0;
  for (const double value : f) mean += std::abs(value) / graph.nodes;

  std::vector<double> propensity(graph.nodes);
  std::vector<Id> all;
  std::vector<Picker> within;
  for (const auto& nodes : components) {
    const bool complete =
        std::ranges::all_of(nodes, [&](Id u) { return deg[u] == std::ssize(nodes) - 1; });
    for (const Id u : nodes) {
      const double leaning = (1 + (mean > 0 ? std::abs(f[u]) / mean : 0)) / deg[u] / deg[u];
      propensity[u] = complete || room[u] == 0 ? 0 : round > 0 ? 1 : leaning;
      all.push_back(u);
    }
    within.emplace_back(nodes, propensity);
  }
  const Picker anywhere(all, propensity);
  std::set<Ends> candidates;
  for (Index i = 0; i < count && !anywhere.empty(); ++i) {
    const Id u = anywhere(random.bits(i, round).low);
    const Id v = within[label[u]](random.bits(i, round).high);
    if (u != v && !graph.edges.contains(std::minmax(u, v))) candidates.insert(std::minmax(u, v));
  }
  return candidates;
}

std::set<Ends> list_candidates(const Network& graph, const std::vector<double>& f, Index size) {
  const auto deg = neighbour_counts(graph);
  std::vector<Id> nodes(graph.nodes);
  std::iota(nodes.begin(), nodes.end(), 0);
  std::ranges::sort(nodes, {}, [&](Id u) { return std::pair(-std::abs(f[u]), u); });
  std::ranges::sort(nodes.begin() + (size + 1) / 2, nodes.end(), {},
                    [&](Id u) { return std::pair(deg[u], u); });
  nodes.resize(size);
  std::set<Ends> candidates;
  for (const Id u : nodes) {
    for (const Id v : nodes) {
      if (u < v && !graph.edges.contains({u, v})) candidates.emplace(u, v);
    }
  }
  return candidates;
}

/// How far total resistance falls with a new edge within a component.
class Falls {
 public:
  explicit Falls(const Network& graph) : place_(graph.nodes), row_(graph.nodes) {
    const Components components = find_components(graph);
    // One solve gives the j-th column of L⁺ on every component.
    const Index columns = components.empty() ? 0 : std::ssize(components.back());
    std::vector<double> units(graph.nodes * columns);
    for (const auto& nodes : components) {
      for (Index j = 0; j < std::ssize(nodes); ++j)
        units[nodes[j] * columns + (place_[nodes[j]] = j)] = 1;
    }
    const std::vector<double> inverse = solve(graph, units, columns);
    for (const auto& nodes : components) {
      for (const Id u : nodes)
        row_[u].assign(&inverse[u * columns], &inverse[u * columns] + nodes.size());
    }
  }

  double operator()(Id u, Id v, double w) const {
    const auto z = [&](Index j) { return row_[u][j] - row_[v][j]; };
    const Index size = std::ssize(row_[u]);
    double squares = 0;
    for (Index j = 0; j < size; ++j) squares += square(z(j));
    return double(size) * w * squares / (1 + w * (z(place_[u]) - z(place_[v])));
  }

 private:
  /// Each node's place in its component, and its row of L⁺ there.
  std::vector<Index> place_;
  std::vector<std::vector<double>> row_;
};

/// Adds up to `wanted` candidates to `latent`. `room` is how many more edges each node may gain.
/// Returns how many were added.
Index add_candidates(const Network& graph, const std::vector<double>& f,
                     const std::set<Ends>& candidates, std::vector<Index>& room, Index wanted,
                     Random random, Guide guide, bool by_size, Network& latent) {
  const auto deg = neighbour_counts(graph);
  const auto degree = weighted_degrees(graph);
  const auto mean_weight = [&](Id u) { return deg[u] > 0 ? degree[u] / deg[u] : kInfinity; };
  const Falls fall(guide == Guide::fiedler ? Network{} : graph);
  const Components components = find_components(graph);
  const auto label = component_labels(components, graph.nodes);
  std::set<std::tuple<double, Id, Id>> by_key;
  for (const auto& [u, v] : candidates) {
    const double size = by_size ? double(components[label[u]].size()) : 1;
    const double g = guide == Guide::fiedler ? size * separation(f[u], f[v]) / (deg[u] + deg[v] + 1)
                                             : fall(u, v, std::min(mean_weight(u), mean_weight(v)));
    if (g > 0) by_key.emplace(random.exponential(edge_item(u, v)) / g, u, v);
  }
  Index taken = 0;
  for (const auto& [key, u, v] : by_key) {
    if (taken == wanted || room[u] == 0 || room[v] == 0 || latent.edges.contains({u, v})) continue;
    latent.edges[{u, v}] = {std::min(mean_weight(u), mean_weight(v))};
    --room[u], --room[v], ++taken;
  }
  return taken;
}

double total_weight(const Network& graph) {
  double total = 0;
  for (const auto& [ends, edge] : graph.edges) total += edge.w;
  return total;
}

}  // namespace

void scale_components(const Network& original, Network& graph) {
  const auto label = component_labels(find_components(original), original.nodes);
  std::map<Id, double> target;
  std::map<Id, double> current;
  for (const auto& [ends, edge] : original.edges) target[label[ends.first]] += edge.w;
  for (const auto& [ends, edge] : graph.edges) current[label[ends.first]] += edge.w;
  for (auto& [ends, edge] : graph.edges)
    edge.w *= target[label[ends.first]] / current[label[ends.first]];
}

Network densify(const Network& graph, const std::vector<double>& f, Index alpha, Key seed, int draw,
                Guide guide) {
  Network latent = graph;
  GainCap cap;
  std::vector<Index> room;
  for (const Id degree : neighbour_counts(graph)) room.push_back(cap.of(degree));
  for (Index round = 0, left = alpha; left > 0; ++round) {
    const Index wanted = std::min(left, std::reduce(room.begin(), room.end()) / 2);
    const auto candidates = draw_candidates(graph, f, room, kCandidatesPerEdge * wanted,
                                            {seed, Purpose::candidates, draw}, int(round));
    const Index taken = add_candidates(graph, f, candidates, room, wanted,
                                       {seed, Purpose::densify, draw}, guide, true, latent);
    left -= taken;
    if (taken > 0) continue;
    const Index slack = cap.slack;
    if (std::ranges::count(room, 0) == 0 || !cap.try_raise(alpha, std::ssize(graph.edges))) break;
    for (Index& own : room) own += cap.slack - slack;
  }
  scale_components(graph, latent);
  return latent;
}

Network densify_as_published(const Network& graph, const std::vector<double>& f, Index alpha,
                             Key seed) {
  const auto candidates = list_candidates(graph, f, published_candidate_nodes(alpha, graph.nodes));
  Network latent = graph;
  std::vector<Index> room(graph.nodes, alpha);
  add_candidates(graph, f, candidates, room, alpha, {seed, Purpose::densify}, Guide::fiedler, false,
                 latent);
  const double scale = total_weight(graph) / total_weight(latent);
  for (auto& [ends, edge] : latent.edges) edge.w *= scale;
  return latent;
}

}  // namespace goku::reference
