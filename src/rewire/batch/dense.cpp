#include "rewire/batch/dense.hpp"

#include "analysis/batch/dense_batch.hpp"
#include "analysis/resistance/has_fallen.hpp"
#include "linalg/distributed.hpp"
#include "rewire/batch/dense_guide.hpp"
#include "rewire/batch/dense_steps.hpp"
#include "rewire/goku/budget.hpp"
#include "rewire/warnings.hpp"

namespace goku::GOKU_BACKEND {
namespace small_graph {

/// What all the graphs of a call share.
struct Task {
  BudgetRule rule;
  Key seed;
  bool verify;
  bool samples;
  FeatureTable features;
};

/// Rewires the graph in `s.input` into `s.links`. The graph's features start at row `first`.
GOKU_DEVICE inline Outcome rewire(const Team& team, const Workspace& s, const Task& task, Id first,
                                  const std::uint8_t* is_protected) {
  Outcome out;
  const int components = describe(team, s);
  const Budget budget =
      task.rule.budget(s.n, s.m, components, count_protected(team, s, is_protected));
  out.components = components;
  out.warned = budget.kept > task.rule.asked(s.m);
  const bool adds = budget.first_alpha > 0 &&
                    team.sum(s.n, [&](int u) { return s.size[u] - 1 - s.neighbours[u]; }) > 0;
  if (adds || task.verify) invert(team, s, s.input, s.m);
  if (task.verify) out.before = total_resistance(team, s);
  if (adds) find_guide(team, s, {task.seed, Purpose::start_vector});
  for (int draw = 0; draw < budget.draws && (adds || budget.kept < s.m); ++draw) {
    out.edges = densify(team, s, adds ? int(budget.alpha(draw)) : 0, task.seed, draw);
    if (out.edges == budget.kept) continue;
    out.draws = draw + 1;
    out.tried = true;
    if (task.samples) {
      invert(team, s, s.links, out.edges);
      team.each(out.edges, [&](int e) {
        const Link link = s.links[e];
        s.score[e] = importance(task.features.similarity(first + link.u, first + link.v), link.w,
                                resistance(s, link));
        if (is_protected != nullptr && link.source != kNone && is_protected[link.source] != 0) {
          s.score[e] = kCertainScore;
        }
      });
      sample(team, s, out.edges, int(budget.kept), s.n - components,
             {task.seed, Purpose::sparsify, draw});
      out.edges = Id(budget.kept);
      balance(team, s, out.edges);
    }
    if (!task.verify) return out;
    invert(team, s, s.links, out.edges);
    out.after = total_resistance(team, s);
    out.improved = has_fallen({out.before, out.after});
    if (out.improved || !budget.must_improve) return out;
  }
  team.each(s.m, [&](int e) { s.links[e] = s.input[e]; });
  out.after = out.before;
  out.edges = s.m;
  out.draws = budget.draws;
  out.unchanged = true;
  return out;
}

}  // namespace small_graph

SmallResults rewire_small(Backend& backend, const Batch& batch, const RewireOptions& options) {
  const small_graph::Task task{BudgetRule(options), options.seed, options.verify,
                               options.method != Method::goku_densify, batch.features};
  const DenseBatch dense(backend, batch);
  const auto marks = batch.input.is_protected;
  const auto input_origin = batch.input.origin;
  const auto outcomes = allocate<Outcome>(backend, batch.count());
  const auto bytes = tabulate<Id>(backend, batch.count(), [=] GOKU_DEVICE(Index i) {
    outcomes[i] = {.unchanged = true};
    return dense.workspace_bytes(i, [&](Id n, Id m) {
      return small_graph::Workspace(nullptr, n, m, task.rule.first_alpha(n, m)).bytes;
    });
  });
  const auto first = partial_sums(backend, batch.count(), [=] GOKU_DEVICE(Index i) {
    const Index n = dense.nodes_of(i);
    const Index m = dense.edges_of(i);
    return bytes[i] <= 0 ? 0 : m + (task.samples ? 0 : task.rule.first_alpha(n, m));
  });
  const Index room = fetch(backend, first, batch.count());
  const Slots slots{first, allocate_edges(backend, dense.edges.nodes, room),
                    allocate<Id>(backend, room)};

  for_each_team(backend, bytes, [=] GOKU_DEVICE(const Team& team, Index i, unsigned char* memory) {
    const Start start = dense.starts[i];
    const Id n = dense.nodes_of(i);
    const Id m = dense.edges_of(i);
    const small_graph::Workspace s(memory, n, m, task.rule.first_alpha(n, m));
    dense.load(team, i, s);
    Outcome outcome = small_graph::rewire(team, s, task, start.node,
                                          marks.empty() ? nullptr : &marks[start.edge]);
    outcome.degree_gain = small_graph::largest_degree_gain(team, s, outcome.edges);
    team.each(outcome.edges, [&](int e) {
      const small_graph::Link link = s.links[e];
      const Index at = first[i] + e;
      slots.edges.u[at] = start.node + link.u;
      slots.edges.v[at] = start.node + link.v;
      slots.edges.w[at] = link.w;
      slots.origin[at] = link.source == kNone ? kNone : input_origin[start.edge + link.source];
    });
    team.once([&] { outcomes[i] = outcome; });
  });
  return {outcomes, slots, graphs_left(backend, bytes),
          [rule = task.rule](Index before, Index after) { return rule.warning(before, after); }};
}

std::optional<Rewiring> rewire_if_small(Backend& backend, const InputGraph& input,
                                        const FeatureTable& features, const RewireOptions& options,
                                        StepClock clock) {
  const Index n = input.edges.nodes;
  const Index m = input.edges.count();
  if (!has_dense_path(options) || m == 0 || n > dense_tuning(backend).dense_batch_nodes) {
    return std::nullopt;
  }
  // Under a memory limit that calls for the lean path, a dense matrix does not fit, and a batch
  // would be refused.
  if (backend.memory.is_lean()) return std::nullopt;
  clock.lap("graph");
  backend.progress.enter("dense");
  const Start starts[] = {{0, 0}, {Id(n), Id(m)}};
  const SmallResults small =
      rewire_small(backend, {input, features, upload(backend, starts, 2)}, options);
  if (!small.left.empty()) return std::nullopt;
  // Each rank rewires so small a graph alone, but all must return the same result.
  expect_same_work(backend, input.edges, {options.seed, Purpose::sparsify});

  const Outcome outcome = fetch(backend, small.outcomes);
  const Index count = outcome.edges;
  const Edges& room = small.slots.edges;
  const auto origin = small.slots.origin;
  const auto wide_origin = input.wide_origin;
  const auto origins = allocate<Index>(backend, count);
  const auto steps = allocate<Id>(backend, count);
  RewireReport report;
  report.edges_before = m;
  report.components = outcome.components;
  report.added = Index(sum(backend, count, [=] GOKU_DEVICE(Index e) {
    origins[e] = widen_origin(origin[e], wide_origin);
    steps[e] = origin[e] == kNone ? 1 : 0;
    return origin[e] == kNone;
  }));
  report.removed = m + report.added - count;
  report.draws = outcome.draws;
  report.largest_degree_gain = outcome.degree_gain;
  if (options.verify) report.total_resistance = {outcome.before, outcome.after};
  report.warnings = input.warnings();
  if (outcome.warned) report.warnings.push_back(small.warning(m, count));
  if (outcome.unchanged) mark_unchanged(report, outcome.tried);
  clock.lap("dense");
  report.step_seconds = clock.times();
  return Rewiring{{n, room.u.slice(0, count), room.v.slice(0, count), room.w.slice(0, count)},
                  origins,
                  report,
                  steps};
}

}  // namespace goku::GOKU_BACKEND
