#include "cli/commands/rival_results.hpp"

#include <algorithm>
#include <numeric>

#include "io/census.hpp"
#include "rewire/warnings.hpp"

namespace goku::cli {
namespace {

void warn_of_components(Summary& summary, const Rewired& result) {
  io::GraphFile output;
  output.nodes = result.graph.nodes;
  output.sources = result.graph.sources;
  output.targets = result.graph.targets;
  if (const std::int64_t after = io::take_census(std::move(output)).components;
      after != result.report.components) {
    summary.warn({changed_components_warning(result.report.components, after)});
  }
}

/// The two estimates err together, so the error is a bound.
ResistanceChange measure_change(Job& job, const GraphView& input, const GraphView& output,
                                std::uint64_t seed) {
  const auto total = [&](const GraphView& graph) {
    return job.compute_aside([&](const Context& context) {
      return total_resistance(context, graph, {.error = 0.02, .seed = seed});
    });
  };
  const TotalResistance before = total(input);
  const TotalResistance after = total(output);
  return {before.value,
          after.value,
          before.standard_error + after.standard_error,
          before.exact && after.exact,
          before.standard_error,
          after.standard_error};
}

}  // namespace

Rewired in_order_of_addition(const Rewired& result) {
  std::vector<std::size_t> order(result.steps.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](std::size_t e) { return result.steps[e]; });
  const auto arranged = [&]<class T>(const std::vector<T>& values) {
    std::vector<T> out(order.size());
    std::ranges::transform(order, out.begin(), [&](std::size_t e) { return values[e]; });
    return out;
  };
  const Graph& graph = result.graph;
  return {
      {graph.nodes, arranged(graph.sources), arranged(graph.targets), arranged(graph.weights), {}},
      result.report,
      arranged(result.types),
      arranged(result.steps)};
}

void verify_rival(Job& job, const GraphView& input, std::uint64_t seed, Rewired& result) {
  warn_of_components(job.summary(), result);
  result.report.total_resistance = measure_change(job, input, result.graph.view(), seed);
}

}  // namespace goku::cli
