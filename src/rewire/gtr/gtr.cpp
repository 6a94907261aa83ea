#include "rewire/gtr/gtr.hpp"

#include "core/tuning.hpp"
#include "rewire/method.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// The most nodes for exact GTR, whose tables hold n² doubles: 7 GB at this size.
constexpr Index kMostExact = 30'000;

}  // namespace

void solve_for_nodes(Backend& backend, const System& system, PanelSolver<double, 16>& solver,
                     const Buffer<Id>& nodes, double tolerance, const Panel<double, 16>& x) {
  for_cells<16>(backend, x.rows(),
                [=] GOKU_DEVICE(Index u, int c) { x(u, c) = u == nodes[c] ? 1 : 0; });
  solve_centred(backend, system, solver, x, tolerance, x);
}

template <>
Edit apply(Backend& backend, const InputGraph& input, const FeatureTable&,
           const GtrOptions& options) {
  const Edges& edges = input.edges;
  const bool exact = options.exact.value_or(edges.nodes <= usually_exact_gtr(options.steps));
  if (exact && edges.nodes > kMostExact) {
    throw InputError(text("exact gtr takes at most ", kMostExact, " nodes, not ", edges.nodes));
  }
  if (edges.count() == 0 || options.steps == 0) return {edges};
  const std::vector<NodePair> pairs =
      exact ? choose_exactly(backend, edges, options.steps)
            : choose_by_sketch(backend, edges, options.steps, options.seed);
  Edit edit = add_in_order(backend, edges, pairs);
  warn_of_early_end(edit, std::ssize(pairs), options.steps);
  return edit;
}

}  // namespace goku::GOKU_BACKEND
