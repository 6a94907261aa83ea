#include "rewire/method.hpp"

#include "graph/components.hpp"
#include "rewire/catalog.hpp"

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

template <class Options>
Rewiring run_own(Backend& backend, const InputGraph& input, const FeatureTable& features,
                 const Options& options, const StepClock& start) {
  if constexpr (std::is_same_v<Options, RewireOptions>) {
    return rewire(backend, input, features, options, start);
  } else if constexpr (!traits(Options{}).on_cuda && Backend::kDevice != Device::cpu) {
    throw DeviceError(text(name(options), " runs only on the cpu"));
  } else {
    const bool weighted = has_weights(backend, input.edges);
    if (weighted && traits(options).reads_edges) refuse_weights(name(options));
    StepClock clock = start;
    clock.lap("graph");
    backend.progress.enter(name(options));
    Rewiring result = finish(
        backend, input, GOKU_BACKEND::apply(backend, input.edges, features, options), weighted);
    clock.lap(std::string(name(options)));
    result.report.step_seconds = clock.times();
    return result;
  }
}

}  // namespace

Rewiring run_method(Backend& backend, const InputGraph& input, const FeatureTable& features,
                    const MethodOptions& options, const StepClock& clock) {
  return std::visit([&](const auto& own) { return run_own(backend, input, features, own, clock); },
                    options);
}

Buffer<Id> edge_types(Backend& backend, const MethodOptions& options, const Buffer<Id>& steps) {
  if (traits_of(options).types_are_steps) return steps;
  return tabulate<Id>(backend, steps.size(), [=] GOKU_DEVICE(Index e) { return steps[e] > 0; });
}

}  // namespace goku::GOKU_BACKEND
