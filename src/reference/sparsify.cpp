#include "reference/sparsify.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/input_checks.hpp"
#include "reference/dense.hpp"
#include "reference/sample.hpp"
#include "sparsify/budget.hpp"

namespace goku::reference {
namespace {

void normalize(std::vector<double>& values) {
  const double total = std::accumulate(values.begin(), values.end(), 0.0);
  for (double& value : values) value /= total;
}

/// The scores are normalised to sum to 1. A bridge's score is then raised to 2, so that the bridge
/// is certain to be kept.
std::vector<double> score_edges(const Network& graph, const FeatureRows& features,
                                const SparsifyOptions& options) {
  auto scores = options.sampling == Sampling::uss
                    ? uss_probabilities(graph, options.seed)
                    : importances(graph, edge_resistances(graph), features);
  normalize(scores);
  const auto bridges = find_bridges(graph);
  for (std::size_t e = 0; const auto& [ends, edge] : graph.edges) {
    if (bridges.contains(ends)) scores[e] = 2;
    ++e;
  }
  return scores;
}

}  // namespace

std::vector<double> uss_probabilities(const Network& graph, Key seed) {
  const auto f = fiedler_guide(graph, {seed, Purpose::start_vector});
  const auto deg = neighbour_counts(graph);
  double mean = 0;
  for (const auto& [ends, edge] : graph.edges) {
    mean += std::abs(f[ends.first] - f[ends.second]) / static_cast<double>(graph.edges.size());
  }
  std::vector<double> p;
  for (const auto& [ends, edge] : graph.edges) {
    const auto [u, v] = ends;
    p.push_back((deg[u] + deg[v] + 1) / std::max(std::abs(f[u] - f[v]), kLeastSeparation * mean));
  }
  normalize(p);
  return p;
}

Sparsified sparsify(const GraphView& view, const SparsifyOptions& options) {
  const Network graph = read(view);
  const Index m = std::ssize(graph.edges);
  const Index forest = graph.nodes - std::ssize(find_components(graph));
  const auto scores = score_edges(graph, read_features(view), options);
  Sparsified out{write(graph), m, 0, {}, graph.warnings};
  const auto draw = [&](Index count) {
    return sample_edges(graph, scores, count, {options.seed, Purpose::sparsify, out.draws++});
  };
  if (options.edges) {
    const Index count = edges_to_keep(*options.edges, m, forest, out.warnings);
    if (count < m) out.graph = write(draw(count));
    return out;
  }

  const double epsilon = options.epsilon.value_or(0);
  for (double oversampling = first_oversampling(graph.nodes, epsilon);;) {
    double expected = 0;
    for (const double score : scores)
      expected += std::min(1.0, oversampling * static_cast<double>(forest) * score);
    const Index count = std::max<Index>(forest, std::lround(expected));
    if (count == m) break;
    const Network sample = draw(count);
    const double found =
        std::max(greatest_ratio(sample, graph) - 1, 1 - 1 / greatest_ratio(graph, sample));
    if (found <= epsilon) return {write(sample), m, out.draws, found, out.warnings};
    oversampling = next_oversampling(oversampling, epsilon, found);
  }
  out.epsilon = 0;
  if (m > 0) out.warnings.push_back(kept_all_warning(epsilon));
  return out;
}

Likelihood likelihood(const Network& observed, const Network& latent,
                      const LikelihoodOptions& options) {
  const auto p = uss_probabilities(latent, options.seed);
  const auto log_missed = [&](std::size_t e, double q) { return q * std::log1p(-p[e]); };
  const auto shared = std::ranges::count_if(
      observed.edges, [&](const auto& entry) { return latent.edges.contains(entry.first); });
  double q = options.samples.value_or(1);
  // Bisects ln q.
  for (int halving = 0; !options.samples && shared > 1 && halving < 53; ++halving) {
    const double step = std::ldexp(64, -halving);
    double distinct = 0;
    for (std::size_t e = 0; e < p.size(); ++e) distinct -= std::expm1(log_missed(e, q));
    q *= std::exp(distinct < static_cast<double>(shared) - 0.5 ? step : -step);
  }
  Likelihood out{shared < std::ssize(observed.edges) ? -kInfinity : 0, q,
                 warnings_of_both(observed.warnings, latent.warnings)};
  for (std::size_t e = 0; const auto& [ends, edge] : latent.edges) {
    const double missed = log_missed(e++, q);
    out.log_likelihood += observed.edges.contains(ends) ? std::log(-std::expm1(missed)) : missed;
  }
  return out;
}

}  // namespace goku::reference
