#include "rewire/method.hpp"

#include "analysis/metrics/spectrum.hpp"
#include "analysis/resistance/total_resistance.hpp"
#include "rewire/batch/dense.hpp"
#include "rewire/catalog.hpp"
#include "rewire/goku/goku.hpp"
#include "rewire/swap/swap.hpp"

namespace goku::GOKU_BACKEND {
namespace {

bool has_weights(Backend& backend, const Edges& edges) {
  return find_first(backend, edges.count(), [=] GOKU_DEVICE(Index e) { return edges.w[e] != 1; }) <
         edges.count();
}

/// Puts the protected edges back into the result of a method that replaces all edges in one step.
void restore_protected(Backend& backend, const InputGraph& input, Edit& edit) {
  const Edges kept = subgraph(backend, input.edges, backend.select(input.is_protected));
  edit.edges = add_edges(backend, edit.edges, kept).edges;
  fill(backend, edit.edges.w, 1.0);
  edit.steps = {};
}

Rewiring finish(Backend& backend, const InputGraph& input, Index components, const Edit& edit,
                bool weighted) {
  RewireReport report;
  report.edges_before = input.edges.count();
  report.components = components;
  report.warnings = input.warnings();
  report.warnings.insert(report.warnings.end(), edit.warnings.begin(), edit.warnings.end());
  Rewiring result =
      make_rewiring(backend, input, {edit.edges, find_sources(backend, input.edges, edit.edges)},
                    report, edit.steps);
  result.nodes = edit.nodes;
  if (result.report.added == 0 && result.report.removed == 0 && !weighted) {
    result.report.unchanged = true;
    result.report.warnings.emplace_back("the graph is unchanged: no edge was added or removed");
  }
  return result;
}

void measure(Backend& backend, const Edges& input, const Components& components, Key seed,
             Rewiring& result) {
  backend.progress.enter("verify");
  const auto verifier = make_precise_verifier(
      backend, make_system(backend, input, kRoughSolves, {&components}), kRoughSolves, seed);
  const Components after = components_after(backend, components, result.edges, result.report);
  result.report.total_resistance =
      verifier->judge(result.edges, kSolvesAfterRewiring, {&after}).change;
}

/// Runs a GOKU method. goku-features also reports its spectral error, except in a batch.
Rewiring run_own(Backend& backend, const InputGraph& input, const FeatureTable& features,
                 const RewireOptions& options, bool in_batch, const StepClock& start) {
  const auto dense = rewire_if_small(backend, input, features, options, start);
  Rewiring result = dense ? *dense : rewire(backend, input, features, options, start);
  if (options.method != Method::goku_features || !options.verify || in_batch) return result;
  StepClock clock(result.report.step_seconds);
  result.report.spectral_error =
      quick_spectral_error(backend, input.edges, result.edges, options.seed);
  clock.lap("spectrum");
  result.report.step_seconds = clock.times();
  return result;
}

Rewiring run_own(Backend& backend, const InputGraph& input, const FeatureTable&,
                 const SwapOptions& options, bool, const StepClock& start) {
  if (has_weights(backend, input.edges)) refuse_weights(traits(options).name);
  return swap_edges(backend, input, options, start);
}

template <class Options>
Rewiring run_own(Backend& backend, const InputGraph& input, const FeatureTable& features,
                 const Options& options, bool in_batch, const StepClock& start) {
  constexpr MethodTraits kTraits = traits(Options{});
  if constexpr (!kTraits.on_cuda && Backend::kDevice != Device::cpu) {
    throw DeviceError(text(kTraits.name, " runs only on the cpu"));
  } else {
    const bool weighted = !kTraits.takes_weights && has_weights(backend, input.edges);
    if (weighted && kTraits.reads_edges) refuse_weights(kTraits.name);
    StepClock clock = start;
    clock.lap("graph");
    backend.progress.enter(kTraits.name);
    Edit edit = GOKU_BACKEND::apply(backend, input, features, options);
    if (!kTraits.reads_edges && !input.is_protected.empty()) {
      restore_protected(backend, input, edit);
    }
    const Components components = find_components(backend, input.edges);
    Rewiring result = finish(backend, input, components.count(), edit, weighted);
    clock.lap(std::string(kTraits.name));
    if (verifies(options, in_batch)) {
      Key seed = 0;
      if constexpr (requires { options.seed; }) seed = options.seed;
      measure(backend, input.edges, components, seed, result);
      clock.lap("verify");
    } else if (!kTraits.adds_nodes) {
      components_after(backend, components, result.edges, result.report);
    }
    result.report.step_seconds = clock.times();
    return result;
  }
}

}  // namespace

bool verifies(const MethodOptions& options, bool in_batch) {
  return std::visit(
      [&](const auto& own) {
        return std::optional<bool>(own.verify).value_or(!in_batch && !traits(own).adds_nodes);
      },
      options);
}

Rewiring run_method(Backend& backend, const InputGraph& input, const FeatureTable& features,
                    const MethodOptions& options, bool in_batch, const StepClock& clock) {
  return std::visit(
      [&](const auto& own) { return run_own(backend, input, features, own, in_batch, clock); },
      options);
}

void check_freedom(Backend& backend, const InputGraph& input, const MethodOptions& options,
                   Ranks* parts) {
  const Edges& edges = input.edges;
  const Protection own = count_protected(backend, input);
  if (own.edges == 0 && (parts == nullptr || parts->size == 1)) return;
  double counts[] = {double(edges.count()), double(edges.nodes - count_components(backend, edges)),
                     double(own.edges), double(own.cycles)};
  if (parts != nullptr) parts->sum(counts);
  check_freedom(options, Index(counts[0]), Index(counts[1]), {Index(counts[2]), Index(counts[3])});
}

Buffer<Id> edge_types(Backend& backend, const MethodOptions& options, const Edges& edges,
                      const Buffer<Id>& steps, const AddedNodes& nodes) {
  const NewEdgeType rule = traits_of(options).new_edge_type;
  if (rule == NewEdgeType::step) return steps;
  const auto parents = rule == NewEdgeType::by_parent ? nodes.parents : Buffer<Id>{};
  return tabulate<Id>(backend, steps.size(), [=] GOKU_DEVICE(Index e) {
    if (steps[e] == 0) return 0;
    return parents.empty() || parents[edges.u[e]] == edges.v[e] ? 1 : 3;
  });
}

}  // namespace goku::GOKU_BACKEND
