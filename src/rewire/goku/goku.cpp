#include "rewire/goku/goku.hpp"

#include <optional>

#include "analysis/resistance/edge_resistances.hpp"
#include "analysis/resistance/local_resistances.hpp"
#include "analysis/resistance/rough_verifier.hpp"
#include "analysis/resistance/total_resistance.hpp"
#include "linalg/eigen/fiedler_guide.hpp"
#include "rewire/draws.hpp"
#include "rewire/goku/balance.hpp"
#include "rewire/goku/densify.hpp"
#include "rewire/goku/formulas.hpp"
#include "rewire/goku/pull.hpp"
#include "rewire/warnings.hpp"
#include "sparsify/sample.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// What the steps of one call share.
struct Run {
  Backend& backend;
  const RewireOptions& options;
  const InputGraph& input;
  const FeatureTable& features;
  Original original;
  WeightRange weights;
  Draws draws;
  Budget budget = {};
  RoughSteps rough = {};

  /// Set only if the features steer the rewiring, as in goku-features with a pull above 0.
  std::optional<Affinities> affinities = std::nullopt;
  /// What picks the new edges: the vector f, or else the sketch, in which case f is all zeros.
  Buffer<double> f = {};
  GainSketch sketch = {};
  /// The exact resistances of the input's edges, if the input has a factor. The local estimates
  /// are averaged with them.
  Buffer<double> input_resistances = {};
  /// Whether the latent graph and the output may be cheap to factor.
  bool may_factor = false;
};

void search_features(Run& run) {
  const Edges& edges = run.input.edges;
  const Index more = most_proposals(run.options, edges.nodes, edges.count());
  if (more == 0) return;
  run.draws.begin("neighbours");
  // The first plan includes the proposed edges, so that a call that cannot fit is refused before
  // the search. The second plan omits them, since they take no memory until the search has ended.
  MemoryPlan& memory = run.backend.memory;
  memory.plan(edges.nodes, edges.count() + more);
  memory.plan(edges.nodes, edges.count());
  run.affinities = find_affinities(run.backend, run.original, run.features.features,
                                   pull_of(run.options), run.options.seed);
  if (run.affinities)
    memory.plan(edges.nodes, edges.count() + more, run.affinities->points.bytes());
  report_search(run.affinities ? std::optional(run.affinities->recall) : std::nullopt,
                run.draws.report);
}

/// Does all that needs a solver for the input, so that one System serves the guide, the input's
/// total resistance and its edges' resistances.
void study_input(Run& run, std::optional<Adjacency>& adjacency) {
  Backend& backend = run.backend;
  const Key seed = run.options.seed;
  const Edges& edges = run.input.edges;
  const bool by_sketch = run.options.guide == Guide::resistance;
  run.draws.begin(by_sketch ? "gains" : "fiedler");
  const Workload workload = run.rough.guide ? kProbesOfAnInput : kRoughSolves;
  std::optional<System> system = make_system(
      backend, edges, workload,
      {.components = &run.original.components, .adjacency = &*adjacency, .weights = run.weights});
  adjacency.reset();
  run.may_factor =
      system->factor && run.budget.first_alpha <= kMostFactoredNewEdges && !run.affinities;

  const bool adds = run.budget.first_alpha > 0 && edges.count() > 0;
  if (adds && by_sketch) run.sketch = make_gain_sketch(backend, *system, {seed, Purpose::gains});
  run.f = adds && !by_sketch && !run.rough.guide
              ? fiedler_guide(backend, *system, {seed, Purpose::start_vector})
              : filled(backend, edges.nodes, 0.0);
  if (!run.rough.any()) {
    if (!run.options.verify) return;
    run.draws.begin("verify");
    run.draws.verifier = make_precise_verifier(backend, *system, kSolvesAfterRewiring, seed);
    return;
  }
  auto probes = std::make_unique<RoughVerifier>(backend, *system, workload, seed);
  system.reset();
  if (run.rough.guide) run.f = probes->find_guide();
  if (!run.rough.resistances && !run.options.verify) return;
  run.draws.begin(run.rough.resistances ? "resistances" : "verify");
  run.input_resistances = probes->invert_input();
  const double total = probes->finish_input();
  run.rough.resistances =
      run.rough.resistances &&
      suits_local_resistances(
          total / total_by_degrees(backend, run.original.components, run.original.degree),
          !run.input_resistances.empty());
  if (run.options.verify) run.draws.verifier = std::move(probes);
}

Derived make_latent(Run& run, int draw) {
  run.draws.begin("densify");
  const Key seed = run.options.seed;
  const Index alpha = run.budget.alpha(draw);
  if (run.options.method == Method::goku_paper) {
    return densify_as_published(run.backend, run.original, run.f, alpha, seed);
  }
  const Derived latent = densify(run.backend, run.original, run.f, alpha, seed, draw, run.sketch,
                                 run.rough.guide ? kRoughCandidatesPerEdge : kCandidatesPerEdge);
  return run.affinities ? add_proposed(run.backend, run.original, latent, *run.affinities) : latent;
}

Buffer<double> latent_resistances(Run& run, const Derived& latent, int draw) {
  if (!run.rough.resistances) {
    Workload workload = kSolvesAfterRewiring;
    workload.may_factor = run.may_factor;
    return sampling_resistances(run.backend, latent.edges, kRewireResistanceError,
                                {run.options.seed, Purpose::sketch, draw}, workload);
  }
  // A local estimate is too low where a few long cycles pass through an edge. The input's exact w·R
  // is too high where the new edges close short cycles. The mean of the two is better than either.
  const auto resistance = local_resistances(run.backend, latent.edges);
  const auto exact = run.input_resistances;
  const auto input_weight = run.input.edges.w;
  for_each(run.backend, exact.empty() ? 0 : resistance.size(), [=] GOKU_DEVICE(Index e) {
    const Id source = latent.source[e];
    if (source == kNone) return;
    resistance[e] = (resistance[e] + exact[source] * input_weight[source] / latent.edges.w[e]) / 2;
  });
  return resistance;
}

/// Samples the latent graph down to the budget's number of edges. The result's `source` holds
/// positions in the input, not in the latent graph.
Derived sample_latent(Run& run, const Derived& latent, int draw) {
  Backend& backend = run.backend;
  run.draws.begin("resistances");
  const auto resistance = latent_resistances(run, latent, draw);
  run.draws.begin("similarity");
  const auto scores = importances(backend, latent.edges, resistance,
                                  similarities(backend, run.features, latent.edges));
  if (run.affinities) sharpen(backend, latent.edges, *run.affinities, pull_of(run.options), scores);
  const auto is_protected = run.input.is_protected;
  const auto source = latent.source;
  for_each(backend, is_protected.empty() ? 0 : scores.size(), [=] GOKU_DEVICE(Index e) {
    if (source[e] != kNone && is_protected[source[e]] != 0) scores[e] = kCertainScore;
  });
  run.draws.begin("sample");
  const auto sampler =
      run.options.method == Method::goku_paper ? draw_until_distinct : sample_edges;
  const Derived output = sampler(backend, latent.edges, scores, run.budget.kept,
                                 {run.options.seed, Purpose::sparsify, draw});
  return {output.edges, gather(backend, latent.source, output.source)};
}

Draw draw_graph(Run& run, int draw) {
  Draw out{make_latent(run, draw)};
  if (out.output->edges.count() == run.budget.kept) return {};
  const Index added = out.output->edges.count() - run.input.edges.count();
  if (run.rough.verify) out.workload = probes_after_adding(added, run.input.edges.count());
  out.workload.may_factor = run.may_factor;
  if (run.options.method == Method::goku_densify) return out;

  out.output = sample_latent(run, *out.output, draw);
  const Edges& edges = out.output->edges;
  if (run.options.method == Method::goku_paper) {
    out.components =
        components_after(run.backend, run.original.components, edges, run.draws.report);
    return out;
  }
  run.draws.begin("balance");
  const Adjacency adjacency = make_adjacency(run.backend, edges);
  balance(run.backend, run.original, edges, adjacency);
  if (run.affinities)
    share_degrees(run.backend, run.original, edges, adjacency, pull_of(run.options));
  if (run.rough.verify && !run.backend.memory.is_lean()) out.adjacency = adjacency;
  return out;
}

}  // namespace

Rewiring rewire(Backend& backend, const InputGraph& input, const FeatureTable& features,
                const RewireOptions& options, const StepClock& clock, Index most_precise_edges) {
  const Edges& edges = input.edges;
  std::optional<Adjacency> adjacency = make_adjacency(backend, edges);
  const Original original = describe(backend, edges, *adjacency);
  Run run{backend,
          options,
          input,
          features,
          original,
          weight_range(backend, edges),
          {backend, input, original.components, clock}};
  RewireReport& report = run.draws.report;
  const Protection protection = count_protected(backend, input);
  run.budget = make_budget(options, edges.nodes, edges.count(), report.components, protection,
                           report.warnings);
  if (may_be_rough(options) && edges.count() > most_precise_edges) {
    run.rough =
        choose_rough_steps(options, run.budget, edges.count(), run.weights.least, run.weights.most);
  }
  search_features(run);
  study_input(run, adjacency);
  report.rough_steps = run.rough.names();
  return run.draws.run(run.budget, [&](int draw) { return draw_graph(run, draw); });
}

}  // namespace goku::GOKU_BACKEND
