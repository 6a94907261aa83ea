#include "recommend/trials.hpp"

#include <algorithm>
#include <iomanip>
#include <tuple>
#include <utility>

#include "graph/similarity.hpp"
#include "recommend/candidates.hpp"
#include "recommend/choice.hpp"
#include "recommend/targets.hpp"
#include "rewire/delaunay/pca.hpp"

namespace goku {
namespace {

/// The features are reduced to this many panels of columns.
constexpr Index kFeaturePanels = 4;

HostPanels reduce_features(const ContextOptions& host, const GraphView& graph, Key seed) {
  cpu::Backend backend(host);
  const cpu::FeatureTable table = cpu::read_features(backend, graph.features, graph.nodes);
  HostPanels panels =
      cpu::leading_components(backend, table.features, graph.nodes, kFeaturePanels, seed);
  if (panels.empty()) {
    throw InputError(
        "all nodes have the same features, so there is nothing to propagate; give features that "
        "tell nodes apart, such as their degrees or a positional encoding");
  }
  return panels;
}

/// Each labelled node's score. Much of the noise in a gain comes from a relational network's random
/// weights, so its scores are means over a few draws of those.
std::vector<double> node_scores(Predictor& predictor, const Targets& targets,
                                const Rewired* rewired, Network network, Index layers) {
  constexpr int kWeightDraws = 2;
  const int draws = network == Network::relational ? kWeightDraws : 1;
  std::vector<double> mean(targets.labelled.size());
  for (int draw = 0; draw < draws; ++draw) {
    const auto scores = targets.scores(predictor.errors(rewired, network, layers, draw));
    for (std::size_t i = 0; i < mean.size(); ++i) mean[i] += scores[i] / draws;
  }
  return mean;
}

/// One trial for each name, sorted by gain: `best` for its own name, and for any other name the
/// trial that scores highest under the network of `best`.
std::vector<Trial> best_by_name(const std::vector<Trial>& trials, const Trial& best) {
  std::vector<Trial> out = {best};
  for (const Trial& trial : trials) {
    if (trial.network != best.network || trial.name == best.name) continue;
    const auto found = std::ranges::find(out, trial.name, &Trial::name);
    if (found == out.end()) {
      out.push_back(trial);
    } else if (trial.score > found->score) {
      *found = trial;
    }
  }
  std::ranges::stable_sort(out, std::greater(), &Trial::gain);
  return out;
}

std::string advice_on(const Trial& best, Network simplest) {
  const char* network = best.network == Network::gcn ? "a GCN" : "a relational network";
  if (best.name == "none") {
    return best.network == simplest
               ? text("Do not rewire. No change gains beyond its interval with ", network, ".")
               : "Do not rewire, but use a relational network, which weighs a node apart from its "
                 "neighbours. It beats a GCN, and no change gains beyond its interval with it.";
  }
  const std::string gain = text(std::fixed, std::setprecision(1), best.gain, " points (", best.low,
                                " to ", best.high, ")");
  if (best.name == "mlp") {
    return text("Use an MLP, which ignores the edges. It gains ", gain, " over ", network,
                ". A rewiring is picked only if it also beats the MLP beyond its interval.");
  }
  std::string change = "Add a virtual node";
  if (best.name != "virtual-node") {
    change = "Rewire by " + best.name;
    for (const auto& [option, value] : best.options)
      change += text(" at a ", option, " of ", value);
  }
  return text(change, ", and use ", network,
              best.network == Network::gcn ? "" : " that reads the edges' types", ". It gains ",
              gain, " over no rewiring.");
}

}  // namespace

Recommendation run_trials(const TrialDevices& devices, const GraphView& graph, const Task& task,
                          const RecommendOptions& options) {
  check_candidate_names(options.methods);
  if (graph.features.columns == 0)
    throw InputError("recommend needs node features, which it propagates over each candidate");
  const Targets targets(task, graph.nodes);
  const auto predictor = devices.make_predictor({reduce_features(devices.host, graph, options.seed),
                                                 targets.labelled, targets.columns, options.seed});
  std::vector networks = {Network::gcn, Network::relational};
  if (options.network != Network::both) networks = {options.network};

  Recommendation out;
  std::vector<ScoredTrial> trials;
  std::vector<std::pair<std::optional<MethodOptions>, SolverReport>> rewirings;
  for (const Candidate& candidate :
       list_candidates(options, graph.nodes, predictor->edges, out.skipped)) {
    // Without a method this stays a graph of no edges, which is what an MLP sees.
    Rewired rewired;
    rewired.graph.nodes = graph.nodes;
    try {
      if (candidate.method) rewired = devices.rewire(*candidate.method);
    } catch (const InputError& refusal) {
      // The predictor has already accepted the input, so the refusal concerns only this method.
      out.skipped.push_back(text(candidate.name, ": ", refusal.what()));
      continue;
    } catch (const ConvergenceError& failure) {
      out.skipped.push_back(text(candidate.name, ": ", failure.what()));
      continue;
    }
    for (const Network network : networks) {
      const Index layers = options.layers.value_or(network == Network::gcn ? 2 : 4);
      const Rewired* edges = candidate.name == "none" ? nullptr : &rewired;
      trials.push_back({{candidate.name, candidate.options, network},
                        node_scores(*predictor, targets, edges, network, layers)});
      rewirings.emplace_back(candidate.method, rewired.report.solver);
    }
  }

  const Index chosen = choose_trial(trials);
  const Trial& best = trials[chosen].trial;
  out.best = best.name;
  out.network = best.network;
  out.options = best.options;
  std::tie(out.method, out.solver) = rewirings[chosen];
  out.metric = targets.metric();
  out.labelled = std::ssize(targets.labelled);
  for (const ScoredTrial& own : trials) out.trials.push_back(own.trial);
  out.gains = best_by_name(out.trials, best);
  out.advice = advice_on(best, networks[0]);
  out.warnings = predictor->warnings;
  out.warnings.insert(out.warnings.end(), targets.warnings.begin(), targets.warnings.end());
  return out;
}

}  // namespace goku
