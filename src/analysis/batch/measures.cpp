#include "analysis/batch/measures.hpp"

#include <algorithm>
#include <utility>

#include "analysis/batch/dense_batch.hpp"
#include "analysis/resistance/total_resistance.hpp"
#include "backend/team.hpp"
#include "core/advanced.hpp"
#include "linalg/eigen/eigenpairs.hpp"

#ifdef GOKU_BACKEND_CPU
#include "analysis/diagnosis/diagnose.hpp"
#endif

namespace goku::GOKU_BACKEND {
namespace {

/// Calls f(backend, k, member) for each k, where `member` is the graph graphs[k]. On the CPU the
/// calls run side by side.
template <class F>
void for_each_member(Backend& backend, const Batch& batch, const std::vector<Id>& graphs,
                     const F& f) {
  const auto starts = download(backend, batch.starts);
  for_each_call(backend, std::ssize(graphs), [&](Backend& own, Index k) {
    try {
      f(own, k, extract(own, batch, starts[graphs[k]], starts[graphs[k] + 1]));
    } catch (const Error&) {
      rethrow_for_graph(graphs[k]);
    }
  });
}

}  // namespace

// Each component's eigenpairs are found separately, in `stride` slots for each component. A graph
// then takes the smallest pairs among those of its components.
PairsByGraph pairs_by_graph(Backend& backend, const Batch& batch, const FiedlerOptions& options) {
  const Edges& edges = batch.input.edges;
  const Index n = edges.nodes;
  const Index count = options.count;
  backend.memory.require("the vectors", 16.0 * double(n) * double(count));
  const Components components = find_components(backend, edges);
  const ComponentPairs pairs = component_pairs(backend, edges, components, options);
  const Index slots = pairs.stride;
  check_range<Index>("the components times the pairs", components.count() * slots, 0, kMaxCount);
  const auto offered = pairs.values;
  auto keys = tabulate<Key>(backend, offered.size(),
                            [=] GOKU_DEVICE(Index i) { return ordered_bits(offered[i]); });
  const auto by_value = sort_positions(backend, keys, 63);
  const auto graph_of = graph_of_nodes(backend, batch);
  const Groups ranked = group_by(
      backend,
      tabulate<Id>(
          backend, by_value.size(),
          [=] GOKU_DEVICE(Index i) {
            return graph_of[components.members[components.rows.begin(by_value[i] / slots)]];
          }),
      batch.count());
  const auto chosen = tabulate<Id>(backend, batch.count() * count, [=] GOKU_DEVICE(Index cell) {
    const Index at = ranked.offsets[cell / count] + cell % count;
    if (at >= ranked.offsets[cell / count + 1]) return kNone;
    const Id slot = by_value[ranked.members[at]];
    return offered[slot] < kInfinity ? slot : kNone;
  });

  const auto own_vectors = pairs.vectors;
  const auto vectors = tabulate<double>(backend, n * count, [=] GOKU_DEVICE(Index cell) {
    const Index u = cell / count;
    const Index slot = chosen[graph_of[u] * count + cell % count] - components.of[u] * slots;
    return slot < 0 || slot >= slots ? 0.0 : own_vectors[u * slots + slot];
  });
  fix_signs(backend, vectors, count, graph_of, batch.count());
  return {tabulate<double>(backend, chosen.size(),
                           [=] GOKU_DEVICE(Index cell) {
                             return chosen[cell] == kNone ? kInfinity : offered[chosen[cell]];
                           }),
          vectors, Index(sum(backend, batch.count(), [=] GOKU_DEVICE(Index i) {
            return chosen[(i + 1) * count - 1] == kNone;
          }))};
}

TotalsByGraph totals_by_graph(Backend& backend, const Batch& batch,
                              const ResistanceOptions& options) {
  backend.progress.enter("total resistance");
  const DenseBatch dense(backend, batch);
  const TotalsByGraph out{allocate<double>(backend, batch.count()),
                          allocate<double>(backend, batch.count())};
  const auto bytes = tabulate<Id>(backend, batch.count(), [=] GOKU_DEVICE(Index i) {
    out.values[i] = out.standard_errors[i] = 0;
    return dense.workspace_bytes(
        i, [](Id n, Id m) { return small_graph::Inverse(nullptr, n, m).bytes; });
  });
  for_each_team(backend, bytes, [=] GOKU_DEVICE(const Team& team, Index i, unsigned char* memory) {
    const small_graph::Inverse s(memory, dense.nodes_of(i), dense.edges_of(i));
    dense.load(team, i, s);
    small_graph::find_roots(team, s);
    small_graph::invert(team, s, s.input, s.m);
    const double total = small_graph::total_resistance(team, s);
    team.once([&] { out.values[i] = total; });
  });
  const auto left = graphs_left(backend, bytes);
  std::vector<Sums> found(left.size());
  for_each_member(backend, batch, download(backend, left),
                  [&](Backend& own, Index k, const Member& member) {
                    const TotalResistance total = measure_total(own, member.input.edges, options);
                    found[k] = {total.value, total.standard_error};
                  });
  const auto totals = upload(backend, found.data(), left.size());
  for_each(backend, left.size(), [=] GOKU_DEVICE(Index k) {
    out.values[left[k]] = totals[k].first;
    out.standard_errors[left[k]] = totals[k].second;
  });
  return out;
}

#ifdef GOKU_BACKEND_CPU
BatchDiagnosis diagnose_each(Backend& backend, const Batch& batch, const DiagnoseOptions& options) {
  BatchDiagnosis out{std::vector<Diagnosis>(batch.count()), {}, batch.input.warnings()};
  for_each_member(
      backend, batch, download(backend, sequence(backend, batch.count())),
      [&](Backend& own, Index i, const Member& member) {
        // Each diagnosis reports its own solves, and the batch reports them all.
        SolverLog all = std::exchange(own.solves, {});
        out.graphs[i] = diagnose(
            own, member.input.edges,
            {options.layers, advanced(options.labels, batch.starts[i].node), options.seed});
        out.graphs[i].solver = own.solves.report();
        all.add(own.solves);
        own.solves = all;
      });
  std::vector<Index> diameters = {0};
  std::vector<double> shares = {1};
  for (const Diagnosis& graph : out.graphs) {
    diameters.push_back(graph.diameter);
    shares.push_back(graph.share_within_layers);
  }
  std::ranges::sort(diameters);
  std::ranges::sort(shares);
  out.advice = reach_in_words(diameters[diameters.size() / 2], shares[(shares.size() - 1) / 2],
                              options.layers) +
               " in the median graph. The graphs alone do not show whether a rewiring helps a "
               "task, and recommend takes only one graph, so train with and without it.";
  return out;
}
#endif

}  // namespace goku::GOKU_BACKEND
