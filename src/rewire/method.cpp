#include "rewire/method.hpp"

#include "analysis/metrics/spectrum.hpp"
#include "analysis/resistance/total_resistance.hpp"
#include "rewire/catalog.hpp"
#include "rewire/goku/goku.hpp"

namespace goku::GOKU_BACKEND {
namespace {

bool has_weights(Backend& backend, const Edges& edges) {
  return find_first(backend, edges.count(), [=] GOKU_DEVICE(Index e) { return edges.w[e] != 1; }) <
         edges.count();
}

Rewiring finish(Backend& backend, const InputGraph& input, const Edit& edit, bool weighted) {
  const Edges before = input.edges;
  const Edges after = edit.edges;
  const auto first = run_offsets(backend, before.u, before.nodes);
  const auto source = tabulate<Id>(backend, after.count(), [=] GOKU_DEVICE(Index e) {
    const Id u = after.u[e];
    const Index at =
        partition_point(first[u], first[u + 1], [&](Index k) { return before.v[k] < after.v[e]; });
    return before.is(at, u, after.v[e]) ? at : kNone;
  });
  const auto root = component_roots(backend, before);
  RewireReport report;
  report.edges_before = before.count();
  report.components =
      Index(sum(backend, before.nodes, [=] GOKU_DEVICE(Index u) { return root[u] == u; }));
  report.warnings = input.warnings();
  report.warnings.insert(report.warnings.end(), edit.warnings.begin(), edit.warnings.end());
  Rewiring result = make_rewiring(backend, input, {after, source}, report, edit.steps);
  if (result.report.added == 0 && result.report.removed == 0 && !weighted) {
    result.report.unchanged = true;
    result.report.warnings.emplace_back("the graph is unchanged: no edge was added or removed");
  }
  return result;
}

void measure(Backend& backend, const Edges& input, Key seed, Rewiring& result) {
  backend.progress.enter("verify");
  const Components components = find_components(backend, input);
  const Random probes{seed, Purpose::probes};
  ResistanceProbes before(backend, input, components, probes, std::nullopt, Demand::rough);
  ResistanceProbes after(backend, result.edges,
                         components_after(backend, components, result.edges, result.report),
                         probes);
  result.report.total_resistance = measure_change(before, after);
}

/// A batch reports no spectra.
Rewiring run_own(Backend& backend, const InputGraph& input, const FeatureTable& features,
                 const RewireOptions& options, bool in_batch, const StepClock& start) {
  Rewiring result = rewire(backend, input, features, options, start);
  if (options.method != Method::goku_features || !options.verify || in_batch) return result;
  StepClock clock(result.report.step_seconds);
  result.report.spectral_error =
      quick_spectral_error(backend, input.edges, result.edges, options.seed);
  clock.lap("spectrum");
  result.report.step_seconds = clock.times();
  return result;
}

template <class Options>
Rewiring run_own(Backend& backend, const InputGraph& input, const FeatureTable& features,
                 const Options& options, bool in_batch, const StepClock& start) {
  constexpr MethodTraits kTraits = traits(Options{});
  if constexpr (!kTraits.on_cuda && Backend::kDevice != Device::cpu) {
    throw DeviceError(text(kTraits.name, " runs only on the cpu"));
  } else {
    const bool weighted = has_weights(backend, input.edges);
    if (weighted && kTraits.reads_edges) refuse_weights(kTraits.name);
    StepClock clock = start;
    clock.lap("graph");
    backend.progress.enter(kTraits.name);
    Rewiring result = finish(
        backend, input, GOKU_BACKEND::apply(backend, input.edges, features, options), weighted);
    clock.lap(std::string(kTraits.name));
    if (verifies(options, in_batch)) {
      Key seed = 0;
      if constexpr (requires { options.seed; }) seed = options.seed;
      measure(backend, input.edges, seed, result);
      clock.lap("verify");
    }
    result.report.step_seconds = clock.times();
    return result;
  }
}

}  // namespace

bool verifies(const MethodOptions& options, bool in_batch) {
  return std::visit(
      [&](const auto& own) { return std::optional<bool>(own.verify).value_or(!in_batch); },
      options);
}

Rewiring run_method(Backend& backend, const InputGraph& input, const FeatureTable& features,
                    const MethodOptions& options, bool in_batch, const StepClock& clock) {
  return std::visit(
      [&](const auto& own) { return run_own(backend, input, features, own, in_batch, clock); },
      options);
}

Buffer<Id> edge_types(Backend& backend, const MethodOptions& options, const Buffer<Id>& steps) {
  if (traits_of(options).types_are_steps) return steps;
  return tabulate<Id>(backend, steps.size(), [=] GOKU_DEVICE(Index e) { return steps[e] > 0; });
}

}  // namespace goku::GOKU_BACKEND
