#include "rewire/rewiring.hpp"

#include "rewire/warnings.hpp"

namespace goku::GOKU_BACKEND {
namespace {

Index largest_degree_gain(Backend& backend, const Edges& before, const Derived& after) {
  const auto gain = filled<Id>(backend, after.edges.nodes, 0);
  const auto kept = filled<std::uint8_t>(backend, before.count(), 0);
  for_each(backend, after.source.size(), [=] GOKU_DEVICE(Index e) {
    if (after.source[e] != kNone) {
      kept[after.source[e]] = 1;
    } else {
      atomic_add(gain[after.edges.u[e]], Id{1});
      atomic_add(gain[after.edges.v[e]], Id{1});
    }
  });
  for_each(backend, before.count(), [=] GOKU_DEVICE(Index e) {
    if (kept[e] != 0) return;
    atomic_add(gain[before.u[e]], Id{-1});
    atomic_add(gain[before.v[e]], Id{-1});
  });
  return Index(largest(backend, before.nodes,
                       [=] GOKU_DEVICE(Index u) { return double(larger(gain[u], 0)); }));
}

}  // namespace

Rewiring make_rewiring(Backend& backend, const InputGraph& input, const Derived& output,
                       RewireReport report, const Buffer<Id>& steps) {
  const auto origins = find_origins(backend, input, output);
  const auto added_at = allocate<Id>(backend, origins.size());
  report.added = Index(sum(backend, origins.size(), [=] GOKU_DEVICE(Index e) {
    added_at[e] = origins[e] != kNone ? 0 : steps.empty() ? 1 : steps[e];
    return origins[e] == kNone;
  }));
  report.removed = input.edges.count() + report.added - origins.size();
  report.largest_degree_gain = largest_degree_gain(backend, input.edges, output);
  return {output.edges, origins, report, added_at};
}

Protection count_protected(Backend& backend, const InputGraph& input) {
  if (input.is_protected.empty()) return {};
  const Edges edges = subgraph(backend, input.edges, backend.select(input.is_protected));
  return {edges.count(), edges.count() - edges.nodes + count_components(backend, edges)};
}

Components components_after(Backend& backend, const Components& before, const Edges& output,
                            RewireReport& report) {
  const Components after = find_components(backend, output);
  if (output.nodes != before.of.size()) {
    report.warnings.emplace_back("the second total resistance sums over the new nodes too");
  } else if (after.count() != before.count() || joins_components(backend, output, before)) {
    report.warnings.push_back(changed_components_warning(before.count(), after.count()));
  }
  return after;
}

}  // namespace goku::GOKU_BACKEND
