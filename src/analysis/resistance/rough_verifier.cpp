#include "analysis/resistance/rough_verifier.hpp"

#include <cmath>

#include "analysis/resistance/has_fallen.hpp"
#include "analysis/resistance/total_resistance.hpp"
#include "linalg/distributed.hpp"
#include "linalg/eigen/rough_guide.hpp"

namespace goku::GOKU_BACKEND {

ProbedGraph::ProbedGraph(Backend& backend, const System& system, const Workload& workload)
    : backend_(backend),
      edges_(system.edges),
      components_(system.components),
      workload_(workload),
      system_(system) {}

System& ProbedGraph::system() {
  if (!system_) system_ = make_system(backend_, edges_, workload_, {&components_});
  return *system_;
}

ProbeSolution ProbedGraph::solve(const ProbePanel& z, double proven) {
  // The edges alone give four probes' mean a relative standard error of about 1/√(4m), and the
  // solve's error stays a fraction of that.
  const double expected = 0.25 / std::sqrt(kProbeWidth * double(edges_.count()));
  const ProbeSolution solved =
      solve_probes(backend_, system(), z, {smaller(expected, proven / 10), proven});
  if (backend_.memory.is_lean()) release();
  return solved;
}

RoughVerifier::RoughVerifier(Backend& backend, const System& input, const Workload& workload,
                             Key seed)
    : backend_(backend), random_{seed, Purpose::probes}, input_(backend, input, workload) {
  // Every rank does all of this work, so each must have the same graph.
  expect_same_work(backend, input.edges, random_);
}

Buffer<double> RoughVerifier::find_guide() {
  const ProbePanel z = draw_probes(backend_, input_.components(), random_, 0);
  const ProbeSolution solved = input_.solve(z, kFirstSlack);
  first_ = sum_panel(backend_, z, solved);
  return rough_guide(backend_, input_.system(), z, solved.x);
}

Buffer<double> RoughVerifier::invert_input() {
  const std::optional<ExactTotal> found = exact_total(backend_, input_.system(), false);
  if (!found) return {};
  exact_ = found->total;
  return found->of_edges;
}

double RoughVerifier::finish_input() {
  if (!exact_ && first_.panels == 0) {
    const ProbePanel z = draw_probes(backend_, input_.components(), random_, 0);
    first_ = sum_panel(backend_, z, input_.solve(z, kFirstSlack));
  }
  // A factor and another graph's solver do not fit in the stated memory together.
  if (backend_.memory.is_lean() || input_.system().factor ||
      input_.system().edges.count() > kMostKeptSolverEdges) {
    input_.release();
  }
  return unchanged().before;
}

Verdict RoughVerifier::judge(const Edges& output, const Workload& workload,
                             const KnownParts& known) {
  ProbedGraph graph(backend_, make_system(backend_, output, workload, known), workload);
  const std::optional<ExactTotal> inverted = exact_total(backend_, graph.system(), false);
  const auto exact_after = inverted ? std::optional(inverted->total) : std::nullopt;
  if (exact_ && exact_after) return {{*exact_, *exact_after}, has_fallen({*exact_, *exact_after})};

  return judge_by_probes(
      first_, exact_, exact_after, [&](Index panel, double proven, bool paired) -> PanelSums {
        const ProbePanel z = draw_probes(backend_, input_.components(), random_, panel);
        const ProbeSolution solved = graph.solve(z, proven);
        const ProbeSums after = sum_panel(backend_, z, solved);
        if (!paired) return {after};
        const ProbeSolution original = input_.solve(z, proven);
        return {after, sum_panel(backend_, z, original),
                sum_panel(backend_, z, solved, original.x)};
      });
}

ResistanceChange RoughVerifier::unchanged() {
  return no_change_from(exact_ ? TotalResistance{*exact_} : first_.estimate());
}

}  // namespace goku::GOKU_BACKEND
