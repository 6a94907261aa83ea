#include "reference/rewire.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "analysis/resistance/has_fallen.hpp"
#include "core/tuning.hpp"
#include "goku/reference.hpp"
#include "reference/dense.hpp"
#include "reference/pull.hpp"
#include "rewire/goku/budget.hpp"
#include "rewire/goku/formulas.hpp"
#include "rewire/step_clock.hpp"
#include "rewire/warnings.hpp"
#include "sparsify/budget.hpp"

namespace goku::reference {

void balance(const Network& original, Network& graph) {
  std::vector<double> target = weighted_degrees(original);
  const std::vector<double> sampled = weighted_degrees(graph);
  const double squares = std::inner_product(target.begin(), target.end(), target.begin(), 0.0);
  const double allowance = kDegreeAllowance * std::sqrt(squares / graph.nodes);
  for (Id u = 0; u < graph.nodes; ++u) {
    target[u] = std::clamp(sampled[u], target[u], target[u] + allowance);
  }
  for (int round = 0; round < kBalanceRounds; ++round) {
    const auto current = weighted_degrees(graph);
    for (auto& [ends, edge] : graph.edges) {
      const auto [u, v] = ends;
      edge.w *= std::sqrt(target[u] / current[u]) * std::sqrt(target[v] / current[v]);
    }
  }
  scale_components(original, graph);
}

Protection count_protected(Network graph) {
  std::erase_if(graph.edges, [](const auto& entry) { return !entry.second.is_protected; });
  const Index count = std::ssize(graph.edges);
  return {count, count - graph.nodes + std::ssize(find_components(graph))};
}

std::vector<double> local_resistances(const Network& graph) {
  // seen[u][v] is the conductance that u sees through its edge to v.
  std::vector<std::map<Id, double>> seen(graph.nodes);
  for (const auto& [ends, edge] : graph.edges) {
    seen[ends.first][ends.second] = seen[ends.second][ends.first] = edge.w;
  }
  const auto beyond = [&](Id u, Id without) {
    double total = 0;
    for (const auto& [v, conductance] : seen[u]) total += v == without ? 0 : conductance;
    return total;
  };
  const auto in_series = [](double a, double b) {
    return a > 0 && b > 0 ? 1 / (1 / a + 1 / b) : 0;
  };
  for (int round = 0; round < 2; ++round) {
    auto next = seen;
    for (const auto& [ends, edge] : graph.edges) {
      const auto [u, v] = ends;
      next[u][v] = in_series(edge.w, beyond(v, u));
      next[v][u] = in_series(edge.w, beyond(u, v));
    }
    seen = next;
  }
  std::vector<double> out;
  out.reserve(graph.edges.size());
  for (const auto& [ends, edge] : graph.edges) {
    const auto [u, v] = ends;
    out.push_back(1 / (edge.w + in_series(beyond(u, v), beyond(v, u))));
  }
  return out;
}

namespace {

/// Whether a backend that has no sparse factor would sample this graph by local resistances.
bool samples_locally(const Network& graph, const RewireOptions& options, const Budget& budget) {
  if (!may_be_rough(options) || std::ssize(graph.edges) <= kMostPreciseEdges) return false;
  const auto [least, most] =
      std::ranges::minmax(graph.edges | std::views::values | std::views::transform(&Edge::w));
  if (!choose_rough_steps(options, budget, std::ssize(graph.edges), least, most).resistances)
    return false;
  const std::vector<double> degree = weighted_degrees(graph);
  double by_degrees = 0;
  for (const auto& nodes : find_components(graph)) {
    for (const Id u : nodes) by_degrees += degree[u] > 0 ? double(nodes.size() - 1) / degree[u] : 0;
  }
  return suits_local_resistances(total_resistance(graph) / by_degrees, false);
}

}  // namespace

Rewired rewire(const GraphView& view, const RewireOptions& options) {
  StepClock clock;
  const Network graph = read(view);
  const Components components = find_components(graph);
  check_size(components);
  const FeatureRows features = read_features(view);
  RewireReport report;
  report.edges_before = std::ssize(graph.edges);
  report.components = std::ssize(components);
  report.warnings = graph.warnings;
  const Budget budget = make_budget(options, graph.nodes, report.edges_before, report.components,
                                    count_protected(graph), report.warnings);
  clock.lap("graph");
  std::optional<Pull> pull;
  if (pull_of(options) > 0 && !graph.edges.empty()) {
    if (std::ranges::count(features, features[0]) < graph.nodes)
      pull.emplace(graph, features, pull_of(options), options.seed);
    report_search(pull ? std::optional(1.0) : std::nullopt, report);
    clock.lap("neighbours");
  }
  if (options.method == Method::goku_features && options.verify) report.spectral_error = 0;
  const auto f = options.guide == Guide::fiedler
                     ? fiedler_guide(graph, {options.seed, Purpose::start_vector})
                     : std::vector<double>(graph.nodes);
  clock.lap("fiedler");
  const double before = options.verify ? total_resistance(graph) : 0;
  if (options.verify) {
    report.total_resistance = {before, before};
    clock.lap("verify");
  }

  const bool is_local = samples_locally(graph, options, budget);
  report.rough_steps = RoughSteps{.resistances = is_local}.names();
  bool tried = false;
  const bool published = options.method == Method::goku_paper;
  while (!graph.edges.empty() && report.draws < budget.draws) {
    const int draw = report.draws++;
    Network output = published
                         ? densify_as_published(graph, f, budget.alpha(draw), options.seed)
                         : densify(graph, f, budget.alpha(draw), options.seed, draw, options.guide);
    if (pull) {
      pull->add_proposed(output);
      scale_components(graph, output);
    }
    clock.lap("densify");
    if (std::ssize(output.edges) == budget.kept) continue;
    tried = true;

    if (options.method != Method::goku_densify) {
      const auto resistance = is_local ? local_resistances(output) : edge_resistances(output);
      clock.lap("resistances");
      auto scores = importances(output, resistance, features);
      if (pull) pull->sharpen(output, scores);
      for (std::size_t e = 0; const auto& [ends, edge] : output.edges) {
        if (edge.is_protected) scores[e] = kCertainScore;
        ++e;
      }
      clock.lap("similarity");
      const auto sampler = published ? draw_until_distinct : sample_edges;
      output = sampler(output, scores, budget.kept, {options.seed, Purpose::sparsify, draw});
      clock.lap("sample");
      if (!published) {
        balance(graph, output);
        if (pull) {
          pull->share_degrees(output);
          scale_components(graph, output);
        }
        clock.lap("balance");
      }
    }
    if (const Components after = find_components(output); after != components) {
      report.warnings.push_back(changed_components_warning(report.components, std::ssize(after)));
    }

    if (options.verify) {
      report.total_resistance = {before, total_resistance(output)};
      clock.lap("verify");
      if (budget.must_improve && !has_fallen(*report.total_resistance)) continue;
    }
    const Graph out = write(output);
    if (report.spectral_error) report.spectral_error = spectral_error(view, out.view());
    report.added = std::ranges::count(out.origins, kNone);
    report.removed = report.edges_before + report.added - out.edges();
    const auto old_degree = neighbour_counts(graph);
    for (Id u = 0; const Index degree : neighbour_counts(output)) {
      report.largest_degree_gain = std::max(report.largest_degree_gain, degree - old_degree[u++]);
    }
    report.step_seconds = clock.times();
    return {out, report};
  }
  mark_unchanged(report, tried);
  report.step_seconds = clock.times();
  return {write(graph), report};
}

}  // namespace goku::reference
