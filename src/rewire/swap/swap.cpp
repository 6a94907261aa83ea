#include "rewire/swap/swap.hpp"

#include "analysis/resistance/rough_verifier.hpp"
#include "analysis/resistance/total_resistance.hpp"
#include "rewire/draws.hpp"
#include "rewire/swap/swaps.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// Makes up to `wanted` swaps, and returns how many. Pairs of bridges are swapped only if the
/// cycles offer too few swaps, so that other graphs do not pay for that search.
Index draw_swaps(Backend& backend, Swapping& graph, const System& solver, Index wanted, Key seed,
                 int draw) {
  constexpr int kBridgeRounds = 8;
  Index made = swap_on_cycles(backend, graph, solver, wanted, seed, draw);
  for (int round = 0; round < kBridgeRounds && made < wanted; ++round) {
    backend.progress.tick();
    const Index now = swap_bridges(backend, graph, divide_up(wanted - made, round == 0 ? 2 : 1),
                                   {seed, Purpose::bridge_swaps, kBridgeRounds * draw + round});
    if (now == 0) break;
    made += now;
  }
  return made;
}

}  // namespace

Rewiring swap_edges(Backend& backend, const InputGraph& input, const SwapOptions& options,
                    StepClock clock) {
  const Edges& edges = input.edges;
  const Index m = edges.count();
  const Swapping start{
      edges, find_components(backend, edges), input.is_protected, {edges, sequence(backend, m)}};
  Draws draws(backend, input, start.components, std::move(clock));
  const Index asked = options.alpha.value_or((default_alpha(m) + 1) / 2 * 2);
  const Index swaps = smaller(asked, m) / 2;
  const Budget budget{swaps, m, options.verify, swaps == 0 ? 0 : options.verify ? kMaxDraws : 1};

  draws.begin("swap");
  const System solver = make_system(backend, edges, kRoughSolves, {&start.components});
  const bool is_rough = options.verify && !options.precise && m > kMostPreciseEdges &&
                        2 * swaps >= m / kEdgesPerRandomEdge;
  draws.report.rough_steps = RoughSteps{.verify = is_rough}.names();
  if (options.verify) draws.begin("verify");
  if (is_rough) {
    auto probes = std::make_unique<RoughVerifier>(backend, solver, kRoughSolves, options.seed);
    probes->invert_input();
    probes->finish_input();
    draws.verifier = std::move(probes);
  } else if (options.verify) {
    draws.verifier = make_precise_verifier(backend, solver, kSolvesAfterRewiring, options.seed);
  }

  Index made = 0;
  bool tried = false;
  Rewiring result = draws.run(budget, [&](int draw) -> Draw {
    draws.begin("swap");
    Swapping graph = start;
    made = draw_swaps(backend, graph, solver, budget.alpha(draw), options.seed, draw);
    // A second sketch may see what the first missed, but a third is unlikely to.
    if (made == 0) return {.gives_up = draw > 0};
    tried = true;
    return {.output = graph.now,
            .workload = is_rough ? probes_after_adding(2 * made, m) : kSolvesAfterRewiring};
  });
  std::vector<std::string>& warnings = result.report.warnings;
  if (!tried) {
    warnings.back() = "the graph is unchanged: no swap was found that would help";
  } else if (!result.report.unchanged && options.alpha && 2 * made < asked) {
    warnings.push_back(
        text("only ", 2 * made, " of the ", asked, " edges were swapped, since ",
             2 * made + 1 == asked ? "they go in pairs" : "no more swaps were found to help"));
  }
  return result;
}

}  // namespace goku::GOKU_BACKEND
