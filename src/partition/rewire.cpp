#include "partition/rewire.hpp"

#include <optional>

#include "analysis/resistance/local_resistances.hpp"
#include "linalg/eigen/rough_guide.hpp"
#include "partition/densify.hpp"
#include "partition/probes.hpp"
#include "partition/resistances.hpp"
#include "partition/sample.hpp"
#include "rewire/goku/balance.hpp"
#include "rewire/goku/formulas.hpp"
#include "rewire/warnings.hpp"
#include "sparsify/sample.hpp"

namespace goku::cpu::partition {
namespace {

/// One call, and what its steps share.
class PartedRewiring {
 public:
  PartedRewiring(const PartedInput& input, const SharedFeatures& features,
                 const RewireOptions& options, StepClock clock)
      : peers_(*input.part.peers),
        backend_(peers_.backend),
        input_(input),
        features_(features),
        options_(options),
        clock_(std::move(clock)),
        original_(describe(input.part, input.edges)),
        probed_(input.part, original_.components, PartedSolver::Shape::unknown) {
    report_.edges_before = input.edges;
    report_.components = original_.components.count_in_all;
    report_.warnings = input.warnings;
    const BudgetRule rule(options);
    budget_ = rule.budget(nodes(), input.edges, report_.components, {});
    if (budget_.kept > rule.asked(input.edges))
      report_.warnings.push_back(rule.warning(input.edges, budget_.kept));
  }

  Rewired run() {
    bool tried = false;
    if (input_.edges > 0) study_input();
    while (input_.edges > 0 && report_.draws < budget_.draws) {
      const std::optional<DerivedPart> output = draw_graph(report_.draws++);
      if (!output) continue;
      tried = true;
      if (!options_.verify || has_lower_total(output->part) || !budget_.must_improve)
        return finish(*output);
    }
    if (options_.verify)
      report_.total_resistance =
          no_change_from(input_.edges > 0 ? first_.estimate() : TotalResistance{});
    mark_unchanged(report_, tried);
    return finish({input_.part, sequence(backend_, input_.part.edges.count())});
  }

 private:
  [[nodiscard]] Index nodes() const { return input_.part.layout.nodes(); }
  [[nodiscard]] Random probes() const { return {options_.seed, Purpose::probes}; }

  void begin(const char* step) {
    clock_.lap(step_);
    backend_.progress.enter(step_ = step);
    peers_.release_memory();
  }

  /// One panel of probes gives the guide, the input's total resistance and its thinness.
  void study_input() {
    begin("fiedler");
    const SharedComponents& components = original_.components;
    const ProbePanel z = probed_.draw(probes(), 0);
    const ProbeSolution solved = probed_.solve(z, kFirstSlack);
    probed_.release();
    first_ = probed_.sum(z, solved);
    f_ = combine_probes(backend_, components, nodes(), z, solved.x);

    const double by_degrees = peers_.sum(total_by_degrees(backend_, components, original_.degree));
    const RoughSteps allowed = choose_rough_steps(options_, budget_, input_.edges,
                                                  input_.weights.least, input_.weights.most);
    rough_ = {.guide = true,
              .resistances = allowed.resistances && input_.edges > kMostPreciseEdges &&
                             suits_local_resistances(first_.estimate().value / by_degrees, false),
              .verify = options_.verify};
    report_.rough_steps = rough_.names();
  }

  Buffer<double> latent_resistances(const Part& latent, int draw) {
    if (!rough_.resistances) {
      return sampling_resistances(latent, original_.components, kRewireResistanceError,
                                  {options_.seed, Purpose::sketch, draw});
    }
    return local_resistances(backend_, latent.edges,
                             [&](const Buffer<double>& sums) { latent.halo->complete(sums); });
  }

  /// Returns nothing if there is no edge to add and none to remove.
  std::optional<DerivedPart> draw_graph(int draw) {
    begin("densify");
    DerivedPart graph = densify(original_, f_, budget_.alpha(draw), options_.seed, draw);
    Part& part = graph.part;
    if (peers_.count(part.edges.count()) == budget_.kept) return std::nullopt;

    begin("resistances");
    auto scores = latent_resistances(part, draw);
    begin("similarity");
    scores = importances(backend_, part.edges, scores,
                         features_.similarities(part.edges, input_.callers_nodes(part)));
    begin("sample");
    const Derived kept =
        sample_edges(part, scores, budget_.kept, {options_.seed, Purpose::sparsify, draw});
    part.edges = kept.edges;
    graph.source = gather(backend_, graph.source, kept.source);

    begin("balance");
    const auto& degree = original_.degree;
    const double squares =
        peers_.sum(sum(backend_, degree.size(), [&](Index u) { return square(degree[u]); }));
    balance_degrees(backend_, part.edges, part.halo->with_ghosts(degree),
                    degree_allowance(squares, nodes()), [&] { return part.degrees(); });
    scale_components(part, original_.components, original_.component_weight);
    return graph;
  }

  bool has_lower_total(const Part& output) {
    begin("verify");
    ProbedPart after(output, original_.components, PartedSolver::Shape::small_world);
    const Verdict verdict =
        judge_by_probes(first_, {}, {}, [&](Index panel, double proven, bool paired) -> PanelSums {
          const ProbePanel z = after.draw(probes(), panel);
          const ProbeSolution solved = after.solve(z, proven);
          if (!paired) return {after.sum(z, solved)};
          const ProbeSolution before = probed_.solve(z, proven);
          return {after.sum(z, solved), after.sum(z, before), after.sum(z, solved, before.x)};
        });
    probed_.release();
    report_.total_resistance = verdict.change;
    return verdict.fell;
  }

  Rewired finish(const DerivedPart& output) {
    begin("share");
    const Index m = output.source.size();
    const auto origins = tabulate<Index>(backend_, m, [&](Index e) {
      return output.source[e] == kNone ? kNone : input_.origin[output.source[e]];
    });
    report_.added = peers_.count(std::ranges::count(span_of(output.source), kNone));
    report_.removed = input_.edges + report_.added - peers_.count(m);
    const auto neighbours = output.part.count_neighbours();
    report_.largest_degree_gain =
        Index(peers_.largest(largest(backend_, neighbours.size(), [&](Index u) {
          return double(larger(0, neighbours[u] - original_.neighbours[u]));
        })));
    if (auto& change = report_.total_resistance) {
      for (double* value : {&change->before, &change->after, &change->change_standard_error,
                            &change->standard_error_before, &change->standard_error_after}) {
        *value /= input_.unit;
      }
    }
    Rewired result{write_shares(input_, output.part, origins), report_};
    clock_.lap(step_);
    result.report.step_seconds = clock_.times();
    return result;
  }

  const Peers& peers_;
  Backend& backend_;
  const PartedInput& input_;
  const SharedFeatures& features_;
  const RewireOptions& options_;
  StepClock clock_;
  const char* step_ = "graph";
  PartedOriginal original_;
  ProbedPart probed_;
  RewireReport report_;
  Budget budget_ = {};
  /// The sums of the input's first panel of probes, and the guide on the owned nodes.
  ProbeSums first_;
  Buffer<double> f_;
  RoughSteps rough_;
};

}  // namespace

Rewired rewire(const PartedInput& input, const SharedFeatures& features,
               const RewireOptions& options, const StepClock& clock) {
  return PartedRewiring(input, features, options, clock).run();
}

}  // namespace goku::cpu::partition
