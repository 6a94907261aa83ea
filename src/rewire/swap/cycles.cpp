// With s = (e_a + e_b − e_c − e_d)/2 and t = (e_a − e_b + e_c − e_d)/2, a swap of ab and cd for ac
// and bd adds 2ssᵀ − 2ttᵀ to L. Apart from small cross terms, the swap therefore lowers tr L⁺ by
//
//   2‖L⁺s‖²/(1 + 2sᵀL⁺s) − 2‖L⁺t‖²/(1 − (R_ab + R_cd)/2).
//
// Random projections estimate every term. cd lies outside a spanning forest, and so does ab, unless
// ab is a bridge. The forest's path from c to d has no bridge, so no swap removes an edge of that
// path, and the components stay the same.

#include "analysis/resistance/projections.hpp"
#include "graph/blocks.hpp"
#include "graph/forest.hpp"
#include "linalg/system.hpp"
#include "rewire/swap/swaps.hpp"

namespace goku::GOKU_BACKEND {
namespace {

constexpr int kSwapColumns = kProjectionWidth;
/// The solves' tolerance. It is small beside the sampling error of 16 columns, which is about 35%.
constexpr double kSwapSolveError = 0.1;
/// The least value used for 1 − R. The gain divides by 1 − R, whose estimate is unreliable near 0.
constexpr double kLeastSlack = 0.05;

/// A sketch with a row for each node. For a vector x, the mean square of the entries of Σ x_u·(row
/// u) estimates a quadratic form of x.
using Columns = Panel<float, kSwapColumns>;

template <class T>
Columns solve_for_signs(Backend& backend, const System& system, Random random) {
  const Components& components = system.components;
  const Index n = components.of.size();
  const auto bits = tabulate<std::uint32_t>(
      backend, n, [=] GOKU_DEVICE(Index u) { return random.bits(Key(u)).low; });
  const auto mean = mean_by_component<kSwapColumns>(
      backend, components,
      [=] GOKU_DEVICE(Id u, int c) { return std::int32_t(bits[u] >> c & 1U); });
  PanelSolver<T, kSwapColumns> solver(backend, system);
  const auto b = solver.b();
  const auto of = components.of;
  for_cells<kSwapColumns>(backend, n, [=] GOKU_DEVICE(Index u, int c) {
    b(u, c) = T(2 * (std::int32_t(bits[u] >> c & 1U) - mean(of[u], c)));
  });
  solver.solve({Tolerance::energy, kSwapSolveError});
  const auto x = solver.x();
  const auto out = allocate_panel<float, kSwapColumns>(backend, n);
  for_cells<kSwapColumns>(backend, n,
                          [=] GOKU_DEVICE(Index u, int c) { out(u, c) = float(x(u, c)); });
  return out;
}

/// L⁺Q, for a matrix Q of random signs. This sketch estimates ‖L⁺x‖².
Columns sketch_potentials(Backend& backend, const System& system, Random random) {
  return in_fastest_precision(backend, system, [&](auto zero) {
    return solve_for_signs<decltype(zero)>(backend, system, random);
  });
}

template <class T>
Columns project_flows(Backend& backend, const Projected& graph, const System& system,
                      Random random) {
  Projections<T> projections(backend, graph, system, 5 * kSwapSolveError, random);
  const auto cells = projections.panel(0).cells;
  return {tabulate<float>(backend, cells.size(), [=] GOKU_DEVICE(Index i) { return cells[i]; })};
}

/// The sketch that estimates xᵀL⁺x, in the way that projections.hpp describes.
struct FlowSketch {
  Buffer<double> degree;
  Columns smooth;

  /// The terms of xᵀL⁺x that need no sketch, for x = e_u + sign·e_v where uv is an edge.
  [[nodiscard]] GOKU_DEVICE double near(Id u, Id v, double sign) const {
    return (degree[u] + degree[v] + 2 * sign) / (degree[u] * degree[v]);
  }
};

FlowSketch sketch_flows(Backend& backend, const Edges& edges, const System& system, Random random) {
  const Projected graph = make_projected(backend, edges);
  return {graph.degree, in_fastest_precision(backend, system, [&](auto zero) {
            return project_flows<decltype(zero)>(backend, graph, system, random);
          })};
}

GOKU_DEVICE double across(const Columns& x, Id u, Id v) {
  float total = 0;
  for (int k = 0; k < kSwapColumns; ++k) total += square(x(u, k) - x(v, k));
  return total / kSwapColumns;
}

/// The sketch's quadratic form at 2s = e_a + e_b − e_c − e_d.
GOKU_DEVICE double between(const Columns& x, const Swap& swap) {
  float total = 0;
  for (int k = 0; k < kSwapColumns; ++k) {
    total += square((x(swap.a, k) - x(swap.c, k)) + (x(swap.b, k) - x(swap.d, k)));
  }
  return total / kSwapColumns;
}

/// The two terms of an edge's removal.
struct Removal {
  /// ‖L⁺(e_u − e_v)‖², and 1 − R.
  double loss;
  double slack;
};

GOKU_DEVICE Removal removal(const Columns& potentials, const FlowSketch& flows, Id u, Id v) {
  return {across(potentials, u, v),
          larger(1 - flows.near(u, v, -1) - across(flows.smooth, u, v), +kLeastSlack)};
}

/// Flags a spanning forest of the input. The forest prefers protected edges, and then the edges
/// whose removal would raise total resistance most.
Buffer<std::uint8_t> costliest_forest(Backend& backend, const Swapping& graph,
                                      const Columns& potentials, const FlowSketch& flows) {
  const Edges edges = graph.input;
  // The costs are rough estimates, so their top 24 bits are enough to sort by.
  auto keys = tabulate<Key>(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    const Removal cost = removal(potentials, flows, edges.u[e], edges.v[e]);
    return graph.may_remove(e) ? ~ordered_bits(cost.loss / cost.slack) >> 40 : 0;
  });
  const auto order = sort_positions(backend, keys, 24);
  const auto in_order = minimum_forest(backend, edges, order);
  const auto flags = allocate<std::uint8_t>(backend, edges.count());
  for_each(backend, edges.count(), [=] GOKU_DEVICE(Index i) { flags[order[i]] = in_order[i]; });
  return flags;
}

Buffer<Swap> score_on_cycles(Backend& backend, const Swapping& graph, const Buffer<Id>& firsts,
                             const EdgePool& pool, const Columns& potentials,
                             const FlowSketch& flows, Index count, Random random) {
  const Edges edges = graph.now.edges;
  const Components components = graph.components;
  return tabulate<Swap>(backend, count, [=] GOKU_DEVICE(Index i) {
    const Bits bits = random.bits(Key(i));
    const Id first = firsts[Index(bits.low % Key(firsts.size()))];
    const Id component = components.of[edges.u[first]];
    const Id place = pool.pick(component, bits.high >> 1);
    if (place == kNone) return Swap{};
    const Id second = pool.edges[place];
    const bool turned = (bits.high & 1U) != 0;
    Swap swap{first,
              second,
              edges.u[first],
              edges.v[first],
              turned ? edges.v[second] : edges.u[second],
              turned ? edges.u[second] : edges.v[second],
              0};
    const Removal ab = removal(potentials, flows, swap.a, swap.b);
    const Removal cd = removal(potentials, flows, swap.c, swap.d);
    const double apart =
        flows.near(swap.a, swap.b, 1) + flows.near(swap.c, swap.d, 1) + between(flows.smooth, swap);
    swap.gain = double(components.size(component)) * (between(potentials, swap) / (2 + apart) -
                                                      (ab.loss + cd.loss) / (ab.slack + cd.slack));
    return swap;
  });
}

/// The edges that a swap may remove: those outside the forest, and those that `is_bridge` flags.
/// Both arrays of flags are indexed by the input's edges, and `is_bridge` may be empty.
Buffer<Id> spare_edges(Backend& backend, const Swapping& graph,
                       const Buffer<std::uint8_t>& in_forest,
                       const Buffer<std::uint8_t>& is_bridge) {
  return select(backend, graph.now.edges.count(), [=] GOKU_DEVICE(Index e) {
    if (!graph.may_remove(e)) return false;
    const Id source = graph.now.source[e];
    return in_forest[source] == 0 || (!is_bridge.empty() && is_bridge[source] != 0);
  });
}

}  // namespace

Index swap_on_cycles(Backend& backend, Swapping& graph, const System& input_solver, Index wanted,
                     Key seed, int draw) {
  // All swaps of one round aim at the same bottleneck, so each round needs a new sketch. More
  // rounds than three gain under 0.5%.
  constexpr int kRounds = 3;
  if (graph.input.count() - graph.input.nodes + graph.components.count() == 0) return 0;
  const FlowSketch flows =
      sketch_flows(backend, graph.input, input_solver, {seed, Purpose::sketch, draw});
  Buffer<std::uint8_t> in_forest;
  Buffer<std::uint8_t> is_bridge;
  Columns potentials;
  Index made = 0;
  // The rounds after the first kRounds make up for swaps that were dropped for sharing a node.
  for (int round = 0; round < 2 * kRounds && made < wanted; ++round) {
    backend.progress.tick();
    const int turn = 2 * kRounds * draw + round;
    if (round < kRounds) {
      potentials = sketch_potentials(
          backend,
          round == 0
              ? input_solver
              : make_system(backend, graph.now.edges, kSolvesAfterRewiring, {&graph.components}),
          {seed, Purpose::gains, turn});
    }
    if (round == 0) in_forest = costliest_forest(backend, graph, potentials, flows);
    const auto spare = spare_edges(backend, graph, in_forest, {});
    if (spare.empty()) break;
    const EdgePool pool = make_pool(backend, graph, spare);
    const Index share = divide_up(wanted - made, larger(1, kRounds - round));
    const Random random{seed, Purpose::swaps, turn};
    const auto attempt = [&](const Buffer<Id>& firsts) {
      const auto scored = score_on_cycles(backend, graph, firsts, pool, potentials, flows,
                                          swaps_to_score(share), random);
      return make_swaps(backend, graph, scored, share, random);
    };
    // If the graph has few cycles, it helps more to let ab be a bridge, since such a swap moves the
    // branch beyond the bridge into a cycle.
    const bool has_few = spare.size() < 4 * wanted;
    Index now = has_few ? 0 : attempt(spare);
    if (now == 0) {
      if (is_bridge.empty()) is_bridge = find_bridges(backend, graph.input);
      now = attempt(spare_edges(backend, graph, in_forest, is_bridge));
    }
    if (now == 0) break;
    made += now;
  }
  return made;
}

}  // namespace goku::GOKU_BACKEND
