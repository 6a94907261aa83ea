#include "reference/pull.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <set>

#include "analysis/neighbours/neighbour_code.hpp"
#include "rewire/goku/budget.hpp"
#include "rewire/goku/formulas.hpp"

namespace goku::reference {

CentredCosines::CentredCosines(const FeatureRows& features) {
  std::map<Index, double> mean;
  for (const auto& row : features) {
    for (const auto& [column, value] : row) mean[column] += value / double(features.size());
  }
  for (const auto& row : features) {
    std::vector<double>& centred = rows_.emplace_back();
    double length = 0;
    double mean_length = 0;
    for (const auto& [column, middle] : mean) {
      centred.push_back((row.contains(column) ? row.at(column) : 0) - middle);
      length += square(centred.back());
      mean_length += square(middle);
    }
    const double scale = length > kLeastDeparture * mean_length ? 1 / std::sqrt(length) : 0;
    for (double& value : centred) value *= scale;
  }
}

double CentredCosines::operator()(Id u, Id v) const {
  return std::inner_product(rows_[u].begin(), rows_[u].end(), rows_[v].begin(), 0.0);
}

Pull::Pull(const Network& graph, const FeatureRows& features, double pull, Key seed)
    : graph_(graph), cosine_(features), pull_(pull), crowding_(graph.nodes) {
  const NeighbourCode code(seed);
  const Index wanted = neighbours_wanted(graph.nodes, std::ssize(graph.edges));
  std::set<std::pair<Id, Id>> pairs;
  for (const auto& nodes : find_components(graph)) {
    for (const Id u : nodes) {
      std::map<Key, Id, std::greater<>> nearest;
      for (const Id v : nodes) {
        if (v != u) nearest[code.pack(u, v, to_grade(cosine_(u, v)))] = v;
      }
      while (std::ssize(nearest) > wanted) nearest.erase(std::prev(nearest.end()));
      for (const auto& [key, v] : nearest) {
        crowding_[u] += from_grade(NeighbourCode::grade(key)) / double(nearest.size());
        pairs.insert(std::minmax(u, v));
      }
    }
  }
  std::multimap<Key, std::pair<Id, Id>> in_order;
  for (const auto& ends : pairs) {
    in_order.emplace(proposal_key(grade(ends), {seed, Purpose::ties}, ends.first, ends.second),
                     ends);
  }
  for (const auto& [key, ends] : in_order) proposed_.push_back(ends);
  proposed_.resize(proposals_wanted(pull, std::ssize(pairs)));
}

Key Pull::grade(std::pair<Id, Id> ends) const {
  const auto [u, v] = ends;
  return to_grade(cosine_(u, v) - (crowding_[u] + crowding_[v]) / 2);
}

void Pull::add_proposed(Network& latent) const {
  const auto deg = neighbour_counts(graph_);
  const auto degree = weighted_degrees(graph_);
  for (const auto& [u, v] : proposed_) {
    latent.edges.insert({{u, v}, {std::min(degree[u] / deg[u], degree[v] / deg[v])}});
  }
}

void Pull::sharpen(const Network& latent, std::vector<double>& scores) const {
  std::vector<Key> grades;
  grades.reserve(scores.size());
  for (const auto& [ends, edge] : latent.edges) grades.push_back(grade(ends));
  std::vector<Key> sorted = grades;
  std::ranges::sort(sorted);
  for (std::size_t e = 0; e < scores.size(); ++e) {
    const auto equal = std::ranges::equal_range(sorted, grades[e]);
    const double place = double(equal.begin() - sorted.begin()) + double(equal.size()) / 2;
    scores[e] *= std::exp(kFullSharpness * pull_ * place / double(scores.size()));
  }
}

void Pull::share_degrees(Network& output) const {
  const auto degree = weighted_degrees(graph_);
  const auto deg = neighbour_counts(output);
  for (auto& [ends, edge] : output.edges) {
    const auto [u, v] = ends;
    const double shared = (degree[u] / deg[u] + degree[v] / deg[v]) / 2;
    edge.w = std::pow(edge.w, 1 - pull_) * std::pow(shared, pull_);
  }
}

}  // namespace goku::reference
