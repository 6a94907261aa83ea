// The checks that only a GPU has.

#include "cli/check/check.hpp"
#include "cli/check/errors.hpp"
#include "goku/goku.hpp"

namespace goku::cli::checks {
namespace {

/// Passes each call's result to the next call as its input, without the arrays leaving memory `M`.
/// The first call needs no input array.
template <Memory M>
Numbers chain_calls(const Context& context) {
  const auto complete = rewire(context, BasicGraphView<M>{12}, CompleteOptions{});
  const auto listed = effective_resistance(context, complete.graph.view());
  BasicGraphView<M> view = listed.graph.view();
  view.weights = listed.values.data();
  return {fiedler(context, view).eigenvalue, total_resistance(context, view).value};
}

}  // namespace

// A clique of n nodes and weight w has λ₂ = n·w, and R = 2/(n·w) between any two nodes.

void add_gpu_start(std::vector<Check>& all) {
  const auto call = [](const Context& context, const GraphView& graph) {
    const PairsView first_edge{1, graph.sources, graph.targets};
    return Numbers{fiedler(context, graph).eigenvalue,
                   LaplacianSolver(context, graph).resistances(first_edge).at(0)};
  };
  const auto error = [](const GraphView&, const Numbers& found) {
    return relative_error(found, {8, 2.0 / 8});
  };
  all.push_back(make_check("start", "closed form", 1e-8, clique(8), call, error));
  all.push_back(with_cusparse(all.back()));
}

void add_device_arrays(std::vector<Check>& all) {
  all.push_back(make_check(
      "device arrays", "closed form", 1e-8, {},
      [](const Context& context, const GraphView&) {
        return context.device() == Device::cuda ? chain_calls<Memory::device>(context)
                                                : chain_calls<Memory::host>(context);
      },
      [](const GraphView&, const Numbers& found) { return relative_error(found, {2, 66}); }));
}

}  // namespace goku::cli::checks
