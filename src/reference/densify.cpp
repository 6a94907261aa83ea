#include "reference/densify.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <tuple>

#include "reference/dense.hpp"
#include "reference/picker.hpp"
#include "rewire/rules.hpp"

namespace goku::reference {
namespace {

std::set<Ends> draw_candidates(const Network& graph, const std::vector<double>& f, Index count,
                               Random random) {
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
      propensity[u] = complete ? 0 : (1 + (mean > 0 ? std::abs(f[u]) / mean : 0)) / deg[u] / deg[u];
      all.push_back(u);
    }
    within.emplace_back(nodes, propensity);
  }
  const Picker anywhere(all, propensity);
  std::set<Ends> candidates;
  for (Index i = 0; i < count && !anywhere.empty(); ++i) {
    const Id u = anywhere(random.bits(i).low);
    const Id v = within[label[u]](random.bits(i).high);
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

Network add_candidates(const Network& graph, const std::vector<double>& f,
                       const std::set<Ends>& candidates, Index alpha, Random random, Guide guide,
                       bool spreads) {
  const auto deg = neighbour_counts(graph);
  const auto degree = weighted_degrees(graph);
  const auto mean_weight = [&](Id u) { return deg[u] > 0 ? degree[u] / deg[u] : kInfinity; };
  const Falls fall(guide == Guide::fiedler ? Network{} : graph);
  const Components components = find_components(graph);
  const auto label = component_labels(components, graph.nodes);
  std::set<std::tuple<double, Id, Id>> by_key;
  for (const auto& [u, v] : candidates) {
    const double size = spreads ? double(components[label[u]].size()) : 1;
    const double g = guide == Guide::fiedler ? size * separation(f[u], f[v]) / (deg[u] + deg[v] + 1)
                                             : fall(u, v, std::min(mean_weight(u), mean_weight(v)));
    if (g > 0) by_key.emplace(random.exponential(edge_item(u, v)) / g, u, v);
  }
  Network latent = graph;
  std::vector<Index> gain(graph.nodes);
  Index wanted = std::min(alpha, std::ssize(by_key));
  GainCap cap;
  do {
    for (const auto& [key, u, v] : by_key) {
      const bool fits = !spreads || (gain[u] < cap.of(deg[u]) && gain[v] < cap.of(deg[v]));
      if (wanted == 0 || !fits || latent.edges.contains({u, v})) continue;
      latent.edges[{u, v}] = {std::min(mean_weight(u), mean_weight(v))};
      ++gain[u], ++gain[v], --wanted;
    }
    cap.raise();
  } while (wanted > 0 && GainCap::may_rise(alpha, std::ssize(graph.edges)));
  return latent;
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
  const auto candidates =
      draw_candidates(graph, f, kCandidatesPerEdge * alpha, {seed, Purpose::candidates, draw});
  Network latent =
      add_candidates(graph, f, candidates, alpha, {seed, Purpose::densify, draw}, guide, true);
  scale_components(graph, latent);
  return latent;
}

Network densify_as_published(const Network& graph, const std::vector<double>& f, Index alpha,
                             Key seed) {
  const auto candidates = list_candidates(graph, f, published_candidate_nodes(alpha, graph.nodes));
  Network latent =
      add_candidates(graph, f, candidates, alpha, {seed, Purpose::densify}, Guide::fiedler, false);
  const double scale = total_weight(graph) / total_weight(latent);
  for (auto& [ends, edge] : latent.edges) edge.w *= scale;
  return latent;
}

}  // namespace goku::reference
