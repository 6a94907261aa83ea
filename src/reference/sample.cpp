#include "reference/sample.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

#include "goku/error.hpp"
#include "reference/picker.hpp"

namespace goku::reference {
namespace {

double dot(const std::map<Index, double>& a, const std::map<Index, double>& b) {
  double total = 0;
  for (const auto& [column, value] : a) total += b.contains(column) ? value * b.at(column) : 0;
  return total;
}

}  // namespace

std::vector<double> similarities(const Network& graph, const FeatureRows& features) {
  std::vector<double> out;
  for (const auto& [ends, edge] : graph.edges) {
    const auto& a = features[ends.first];
    const auto& b = features[ends.second];
    const double norms = std::sqrt(dot(a, a)) * std::sqrt(dot(b, b));
    out.push_back((1 + (norms > 0 ? dot(a, b) / norms : 0)) / 2);
  }
  return out;
}

std::vector<double> importances(const Network& graph, const std::vector<double>& resistance,
                                const FeatureRows& features) {
  std::vector<double> scores = similarities(graph, features);
  for (std::size_t e = 0; const auto& [ends, edge] : graph.edges) {
    scores[e] = (1 + scores[e]) * edge.w * resistance[e];
    ++e;
  }
  return scores;
}

std::vector<double> inclusion_probabilities(const std::vector<double>& scores, Index count) {
  // Finds t such that the probabilities min(1, t·score) sum to `count`. The largest scores get
  // probability 1, one by one, until the rest can share what is left in proportion to their scores.
  std::vector<double> sorted = scores;
  std::ranges::sort(sorted);
  std::vector<double> below(sorted.size());
  std::partial_sum(sorted.begin(), sorted.end(), below.begin());
  double t = INFINITY;
  for (Index rest = std::ssize(scores), left = count; left < rest && left > 0; --rest, --left) {
    t = static_cast<double>(left) / below[rest - 1];
    if (t * sorted[rest - 1] <= 1) break;
  }
  std::vector<double> pi(scores.size());
  std::ranges::transform(scores, pi.begin(), [&](double s) { return std::min(1.0, t * s); });
  return pi;
}

Network sample_edges(const Network& graph, const std::vector<double>& scores, Index count,
                     Random random) {
  const auto pi = inclusion_probabilities(scores, count);
  std::map<std::tuple<double, double, Ends>, Edge> by_key;
  for (std::size_t e = 0; const auto& [ends, edge] : graph.edges) {
    const double p = edge.is_protected ? 1 : pi[e];
    ++e;
    const double u = edge.is_protected ? 0 : random.uniform(edge_item(ends.first, ends.second));
    by_key[{u * (1 - p) / ((1 - u) * p), u, ends}] = {edge.w / p, edge.origin};
  }
  // Kruskal's forest, and then the other edges in order.
  Network out{graph.nodes, {}, {}};
  std::vector<Id> tree(graph.nodes);
  std::iota(tree.begin(), tree.end(), 0);
  for (const auto& [key, edge] : by_key) {
    const Ends ends = std::get<2>(key);
    const Id a = tree[ends.first];
    const Id b = tree[ends.second];
    if (a == b) continue;
    std::ranges::replace(tree, a, b);
    out.edges[ends] = edge;
  }
  for (const auto& [key, edge] : by_key) {
    if (std::ssize(out.edges) < count) out.edges[std::get<2>(key)] = edge;
  }
  return out;
}

Network draw_until_distinct(const Network& graph, const std::vector<double>& scores, Index count,
                            Random random) {
  constexpr Index kMostDraws = 100'000'000;
  std::vector<Id> free;
  double total = 0;
  for (Id e = 0; const auto& [ends, edge] : graph.edges) {
    if (!edge.is_protected) free.push_back(e), total += scores[e];
    ++e;
  }
  const Picker pick(free, scores);
  std::vector<double> times(scores.size());
  Index draws = 0;
  for (Index distinct = std::ssize(scores) - std::ssize(free); distinct < count; ++draws) {
    if (draws == kMostDraws) throw ConvergenceError("the reference's sampler needs too many draws");
    if (times[pick(random.bits(draws).low)]++ == 0) ++distinct;
  }
  Network out{graph.nodes, {}, {}};
  for (std::size_t e = 0; const auto& [ends, edge] : graph.edges) {
    const double expected = static_cast<double>(draws) * scores[e] / total;
    if (edge.is_protected) out.edges[ends] = edge;
    if (times[e] > 0) out.edges[ends] = {edge.w * times[e] / expected, edge.origin};
    ++e;
  }
  return out;
}

}  // namespace goku::reference
