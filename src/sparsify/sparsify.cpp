#include "sparsify/sparsify.hpp"

#include <cmath>

#include "analysis/metrics/quadratic_form.hpp"
#include "analysis/resistance/edge_resistances.hpp"
#include "graph/blocks.hpp"
#include "graph/similarity.hpp"
#include "sparsify/budget.hpp"
#include "sparsify/sample.hpp"
#include "sparsify/uss.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// The edges' scores, scaled to sum to 1, after which each bridge's score is set to 2. Any sample
/// keeps a bridge, so its probability must be 1, or its weight would be scaled up for no reason.
Buffer<double> score_edges(Backend& backend, const Edges& edges, const Components& components,
                           const FeatureTable& features, const SparsifyOptions& options) {
  const auto scores =
      options.sampling == Sampling::uss
          ? uss_probabilities(backend, edges, components, options.seed)
          : importances(backend, edges,
                        sampling_resistances(backend, edges, kSparsifyResistanceError,
                                             {options.seed, Purpose::sketch}),
                        similarities(backend, features, edges));
  const double total = sum(backend, edges.count(), [=] GOKU_DEVICE(Index e) { return scores[e]; });
  const auto is_bridge = find_bridges(backend, edges);
  return tabulate<double>(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    return is_bridge[e] != 0 ? 2 : scores[e] / total;
  });
}

Index expected_edges(Backend& backend, const Buffer<double>& scores, double samples) {
  return std::lround(sum(backend, scores.size(),
                         [=] GOKU_DEVICE(Index e) { return smaller(1.0, samples * scores[e]); }));
}

}  // namespace

Sparsification sparsify(Backend& backend, const Edges& edges, const Features& features,
                        const SparsifyOptions& options, std::vector<std::string>& warnings) {
  const Index m = edges.count();
  const FeatureTable table = read_features(backend, features, edges.nodes);
  const Components components = find_components(backend, edges);
  const Index forest = edges.nodes - components.count();
  Sparsification out{{edges, sequence(backend, m)}};
  if (options.edges) {
    const Index count = edges_to_keep(*options.edges, m, forest, warnings);
    if (count == m) return out;
    const auto scores = score_edges(backend, edges, components, table, options);
    return {sample_edges(backend, edges, scores, count, {options.seed, Purpose::sparsify}), 1};
  }

  const double epsilon = options.epsilon.value_or(0);
  out.epsilon = 0;
  if (m == 0) return out;
  const auto scores = score_edges(backend, edges, components, table, options);
  const System system = make_system(backend, edges);
  for (double oversampling = first_oversampling(edges.nodes, epsilon);;) {
    const Index count =
        larger(forest, expected_edges(backend, scores, oversampling * double(forest)));
    if (count == m) break;
    const int draw = out.draws++;
    const Derived sample =
        sample_edges(backend, edges, scores, count, {options.seed, Purpose::sparsify, draw});
    const Deviation deviation = measure_deviation(backend, sample.edges, system, epsilon,
                                                  {options.seed, Purpose::quadratic_form, draw});
    if (deviation.within) return {sample, out.draws, deviation.found};
    oversampling = next_oversampling(oversampling, epsilon, deviation.found);
  }
  warnings.push_back(kept_all_warning(epsilon));
  return out;
}

}  // namespace goku::GOKU_BACKEND
