#include "rewire/batch/rewire_batch.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <variant>
#include <vector>

#include "analysis/resistance/has_fallen.hpp"
#include "backend/team.hpp"
#include "core/advanced.hpp"
#include "rewire/batch/dense.hpp"
#include "rewire/catalog.hpp"
#include "rewire/hierarchy/together.hpp"
#include "rewire/method.hpp"
#include "rewire/warnings.hpp"

namespace goku::GOKU_BACKEND {
namespace {

struct Place {
  Index graph;
  Start begin;
  Start end;
};

/// This rank's part of the batch. While a Part lives, the backend has only one rank, so that each
/// rank rewires its own graphs alone.
class Part {
 public:
  Part(Backend& backend, Index count) : ranks(backend.ranks), backend_(backend) {
    std::vector<double> counts(ranks->size);
    counts[ranks->rank] = double(count);
    ranks->sum(counts);
    backend.ranks = std::make_shared<Ranks>();
    first = Index(std::accumulate(counts.begin(), counts.begin() + ranks->rank, 0.0));
    whole = Index(std::accumulate(counts.begin(), counts.end(), 0.0));
  }
  Part(const Part&) = delete;
  Part& operator=(const Part&) = delete;
  ~Part() { backend_.ranks = ranks; }

  /// Replaces each count by its sum over the ranks.
  void add_up(std::initializer_list<Index*> counts) const {
    std::vector<double> values;
    for (const Index* count : counts) values.push_back(double(*count));
    ranks->sum(values);
    for (std::size_t i = 0; Index* count : counts) *count = Index(values[i++]);
  }

  /// The largest of the ranks' values.
  [[nodiscard]] Index largest(Index own) const {
    std::vector<double> values(ranks->size);
    values[ranks->rank] = double(own);
    ranks->sum(values);
    return Index(std::ranges::max(values));
  }

  std::shared_ptr<Ranks> ranks;
  /// The number of this rank's first graph in the whole batch, and the count of all ranks' graphs.
  Index first = 0;
  Index whole = 0;

 private:
  Backend& backend_;
};

Buffer<Place> places_of(Backend& backend, const Buffer<Start>& starts, const Buffer<Id>& graphs) {
  return tabulate<Place>(backend, graphs.size(), [=] GOKU_DEVICE(Index k) {
    return Place{graphs[k], starts[graphs[k]], starts[graphs[k] + 1]};
  });
}

double count_pairs(Backend& backend, const Buffer<Start>& starts) {
  return sum(backend, starts.size() - 1, [=] GOKU_DEVICE(Index i) {
    const Index n = starts[i + 1].node - starts[i].node;
    return n * (n - 1) / 2;
  });
}

SmallResults leave_all(Backend& backend, const Batch& batch) {
  return {allocate<Outcome>(backend, batch.count()),
          {filled<Index>(backend, batch.count() + 1, 0), {}, {}},
          sequence(backend, batch.count())};
}

/// Rewires the batch's small graphs at once if the method can, and otherwise leaves every graph.
template <class Options>
SmallResults try_small(Backend& backend, const Batch& batch, const Options& options) {
  if constexpr (requires { rewire_small(backend, batch, options); }) {
    if (traits(options).batching == Batching::small_graphs_at_once) {
      return rewire_small(backend, batch, options);
    }
  }
  return leave_all(backend, batch);
}

/// Rewires the whole batch at once, if the method can.
template <class Options>
std::optional<BatchRewiring> try_together(Backend& backend, const Batch& batch,
                                          const Options& options, const Buffer<Outcome>& outcomes) {
  if constexpr (requires { rewire_together(backend, batch, options, outcomes); }) {
    if (traits(options).batching == Batching::all_at_once) {
      return rewire_together(backend, batch, options, outcomes);
    }
  }
  return std::nullopt;
}

/// The options for the graph whose nodes start at `first`.
MethodOptions from_node(const MethodOptions& options, Index first) {
  return with_node_arrays(options, [&](const char*, RealPointer array, Index columns) {
    return advanced(array, first * columns);
  });
}

/// Rewires the graphs at `places` one by one. Small graphs run side by side on a thread each, and
/// then each large graph uses all the threads.
std::vector<Rewiring> rewire_each(Backend& backend, const Batch& batch, const Part& part,
                                  const std::vector<Place>& places, const MethodOptions& options) {
  std::vector<Rewiring> results(places.size());
  const auto run = [&](Backend& own, Index k, bool large) {
    const auto [graph, begin, end] = places[k];
    if (large != (end.edge - begin.edge > kThreadedMemberEdges)) return;
    try {
      const Member member = extract(own, batch, begin, end);
      results[k] =
          run_method(own, member.input, member.features, from_node(options, begin.node), true);
    } catch (const Error&) {
      if (part.whole == 1) throw;
      rethrow_for_graph(part.first + graph);
    }
  };
  for_each_call(backend, std::ssize(places), [&](Backend& own, Index k) { run(own, k, false); });
  for (Index k = 0; k < std::ssize(places); ++k) run(backend, k, true);
  return results;
}

void record(Backend& backend, const std::vector<Place>& places,
            const std::vector<Rewiring>& results, const SmallResults& small) {
  std::vector<Outcome> found;
  found.reserve(results.size());
  for (const Rewiring& result : results) {
    const RewireReport& report = result.report;
    const Place place = places[found.size()];
    const ResistanceChange change = report.total_resistance.value_or(ResistanceChange{});
    found.push_back({change.before, change.after, Id(result.edges.count()),
                     Id(result.edges.nodes) - (place.end.node - place.begin.node), report.unchanged,
                     has_fallen(change), std::ssize(report.warnings) > int(report.unchanged),
                     Id(report.largest_degree_gain), change.standard_error_before,
                     change.standard_error_after});
  }
  const auto local = upload(backend, found.data(), std::ssize(found));
  const auto outcomes = small.outcomes;
  const auto left = small.left;
  for_each(backend, left.size(), [=] GOKU_DEVICE(Index k) { outcomes[left[k]] = local[k]; });
}

/// Puts the edges of all the graphs together.
BatchRewiring join(Backend& backend, const Batch& batch, const SmallResults& small, bool adds_nodes,
                   const std::vector<Place>& places, const std::vector<Rewiring>& results) {
  const auto outcomes = small.outcomes;
  const Slots slots = small.slots;
  const auto offsets = partial_sums(backend, outcomes.size(),
                                    [=] GOKU_DEVICE(Index i) { return outcomes[i].edges; });
  const Index total = fetch(backend, offsets, outcomes.size());
  const auto starts = batch.starts;
  const auto first = partial_sums(backend, outcomes.size(), [=] GOKU_DEVICE(Index i) {
    return starts[i + 1].node - starts[i].node + outcomes[i].added_nodes;
  });
  const Index nodes = adds_nodes ? fetch(backend, first, outcomes.size()) : batch.input.edges.nodes;
  if (larger(total, nodes) > kMaxCount) {
    throw InputError(text("the result would have ", total, " edges and ", nodes,
                          " nodes, and the most is ", kMaxCount));
  }
  const AddedNodes added{allocate<Id>(backend, adds_nodes ? nodes : 0),
                         allocate<Id>(backend, adds_nodes ? nodes : 0)};
  const Edges edges = allocate_edges(backend, nodes, total);
  const auto origins = allocate<Index>(backend, total);
  const auto steps = allocate<Id>(backend, total);
  constexpr int kLanes = Backend::kDevice == Device::cpu ? 1 : 16;
  for_cells<kLanes>(backend, outcomes.size(), [=] GOKU_DEVICE(Index i, int lane) {
    if (slots.first[i] == slots.first[i + 1]) return;
    for (Index e = lane; e < outcomes[i].edges; e += kLanes) {
      const Index from = slots.first[i] + e;
      edges.u[offsets[i] + e] = slots.edges.u[from];
      edges.v[offsets[i] + e] = slots.edges.v[from];
      edges.w[offsets[i] + e] = slots.edges.w[from];
      origins[offsets[i] + e] = slots.origin[from];
      steps[offsets[i] + e] = slots.origin[from] == kNone ? 1 : 0;
    }
  });
  for (std::size_t k = 0; k < places.size(); ++k) {
    const Place place = places[k];
    const Edges own = results[k].edges;
    const auto own_origins = results[k].origins;
    const auto own_steps = results[k].steps;
    for_each(backend, own.count(), [=] GOKU_DEVICE(Index e) {
      const Index to = offsets[place.graph] + e;
      edges.u[to] = Id(first[place.graph]) + own.u[e];
      edges.v[to] = Id(first[place.graph]) + own.v[e];
      edges.w[to] = own.w[e];
      origins[to] = own_origins[e];
      steps[to] = own_steps[e];
    });
    const AddedNodes own_nodes = results[k].nodes;
    for_each(backend, own_nodes.levels.size(), [=] GOKU_DEVICE(Index u) {
      const Id start = Id(first[place.graph]);
      added.levels[start + u] = own_nodes.levels[u];
      added.parents[start + u] =
          own_nodes.parents[u] == kNone ? kNone : start + own_nodes.parents[u];
    });
  }
  return {edges, origins, steps, offsets, {}, {}, {}, {}, {}, first, added};
}

Buffer<double> column_of(Backend& backend, const Buffer<Outcome>& outcomes,
                         double Outcome::* field) {
  return tabulate<double>(backend, outcomes.size(),
                          [=] GOKU_DEVICE(Index i) { return outcomes[i].*field; });
}

/// Fills in the report and the total resistances of `out`, except for the warnings.
void summarize(Backend& backend, const Batch& batch, const Buffer<Outcome>& outcomes, bool measured,
               BatchRewiring& out) {
  const Index count = outcomes.size();
  const auto origins = out.origins;
  const Sums graphs = sums(backend, count, [=] GOKU_DEVICE(Index i) {
    return Sums{double(outcomes[i].unchanged), double(outcomes[i].improved)};
  });
  const Index m = batch.input.edges.count();
  const auto added =
      Index(sum(backend, origins.size(), [=] GOKU_DEVICE(Index e) { return origins[e] == kNone; }));
  out.report = {m, added, m + added - origins.size(), Index(graphs.first), {}, {}};
  out.report.largest_degree_gain = Index(largest(
      backend, count, [=] GOKU_DEVICE(Index i) { return double(outcomes[i].degree_gain); }));
  if (!measured) return;
  out.report.graphs_improved = Index(graphs.second);
  const auto column = [&](double Outcome::* field) { return column_of(backend, outcomes, field); };
  out.before = column(&Outcome::before);
  out.after = column(&Outcome::after);
  out.error_before = column(&Outcome::error_before);
  out.error_after = column(&Outcome::error_after);
}

/// The first warning of the first graph in `warned`, or "" if `warned` is empty.
std::string first_warning(Backend& backend, const Batch& batch, const Part& part,
                          const SmallResults& small, const Buffer<Id>& warned,
                          const std::vector<Place>& places, const std::vector<Rewiring>& results) {
  if (warned.empty()) return "";
  const auto [graph, begin, end] =
      fetch(backend, places_of(backend, batch.starts, warned.slice(0, 1)));
  std::vector<std::string> warnings;
  if (const auto at = std::ranges::find(places, graph, &Place::graph); at != places.end()) {
    warnings = results[at - places.begin()].report.warnings;
  } else {
    warnings = {small.warning(end.edge - begin.edge, fetch(backend, small.outcomes, graph).edges)};
  }
  return warning_in_batch(part.first + graph, warnings.front());
}

Buffer<Id> warned_graphs(Backend& backend, const Buffer<Outcome>& outcomes) {
  return select(backend, outcomes.size(), [=] GOKU_DEVICE(Index i) { return outcomes[i].warned; });
}

/// Turns the report of this rank's part into the report of the whole batch, and adds the warnings
/// about odd entries in the input.
void share_report(const Part& part, const InputGraph& input, BatchReport& report) {
  Index improved = report.graphs_improved.value_or(0);
  Oddities oddities = input.oddities;
  part.add_up({&report.edges_before, &report.added, &report.removed, &report.graphs_unchanged,
               &improved, &oddities.conflicts, &oddities.zeros, &oddities.faint});
  report.largest_degree_gain = part.largest(report.largest_degree_gain);
  if (report.graphs_improved) report.graphs_improved = improved;
  report.warnings = input_warnings(oddities);
}

void share_warning(const Part& part, Warned warned, BatchReport& report) {
  part.add_up({&warned.graphs});
  warned.first = part.ranks->first_text(warned.first);
  warned.add_to(report);
}

/// For a batch of one graph, adds all of that graph's warnings to the report. `results` is empty on
/// the ranks that do not hold the graph.
void share_lone_warnings(const Part& part, const std::vector<Rewiring>& results,
                         BatchReport& report) {
  const auto own = results.empty() ? std::vector<std::string>() : results[0].report.warnings;
  const Index count = part.largest(std::ssize(own));
  for (Index k = 0; k < count; ++k) {
    report.warnings.push_back(part.ranks->first_text(own.empty() ? "" : own[k]));
  }
}

}  // namespace

BatchRewiring rewire_batch(Backend& backend, const Batch& batch, const MethodOptions& options) {
  backend.progress.enter("graphs");
  const Part part(backend, batch.count());
  const MethodTraits method = traits_of(options);
  if (method.most_pairs) {
    double pairs = count_pairs(backend, batch.starts);
    part.ranks->sum({&pairs, 1});
    check_output_size("the complete graphs would have", pairs, *method.most_pairs);
  }
  check_freedom(backend, batch.input, options, part.ranks.get());
  // A batch of one graph takes the same path as a single call, so that it gives a bit-identical
  // result and all the warnings.
  const bool is_lone = part.whole == 1;
  const SmallResults small =
      is_lone
          ? leave_all(backend, batch)
          : std::visit([&](const auto& own) { return try_small(backend, batch, own); }, options);
  std::vector<Place> places;
  std::vector<Rewiring> results;
  Warned changed;
  BatchRewiring out;
  if (const auto together = is_lone
                                ? std::nullopt
                                : std::visit(
                                      [&](const auto& own) {
                                        return try_together(backend, batch, own, small.outcomes);
                                      },
                                      options)) {
    out = *together;
  } else {
    places = download(backend, places_of(backend, batch.starts, small.left));
    results = rewire_each(backend, batch, part, places, options);
    for (std::size_t k = 0; k < results.size() && !is_lone; ++k) {
      move_components_warning(part.first + places[k].graph, results[k].report.warnings, changed);
    }
    record(backend, places, results, small);
    out = join(backend, batch, small, method.adds_nodes, places, results);
  }
  summarize(backend, batch, small.outcomes, verifies(options, true), out);
  share_report(part, batch.input, out.report);
  if (is_lone) {
    share_lone_warnings(part, results, out.report);
  } else {
    const auto warned = warned_graphs(backend, small.outcomes);
    share_warning(
        part, {warned.size(), first_warning(backend, batch, part, small, warned, places, results)},
        out.report);
    share_warning(part, changed, out.report);
    warn_of_unchanged(out.report, part.whole);
  }
  backend.solves.share(*part.ranks);
  return out;
}

}  // namespace goku::GOKU_BACKEND
