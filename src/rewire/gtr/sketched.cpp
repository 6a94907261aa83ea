// GTR by scoring the pairs that a sketch proposes.

#include "graph/adjacency.hpp"
#include "rewire/edit.hpp"
#include "rewire/gtr/gtr.hpp"

namespace goku::GOKU_BACKEND {
namespace {

constexpr int kPool = 32;

/// Sets pool[place] to the node with the largest positive value, or to kNone if no value is
/// positive. The top 32 bits of a value are enough to rank it, so the low 32 bits of the key hold
/// the node.
template <class F>
void pick(Backend& backend, Index n, const Buffer<Id>& pool, int place, const F& value) {
  const auto best = filled<Key>(backend, 1, 0);
  for_each(backend, n, [=] GOKU_DEVICE(Index u) {
    if (const double own = value(u); own > 0)
      atomic_max(best[0], ordered_bits(own) >> 32 << 32 | Key(u));
  });
  for_each(backend, 1, [=] GOKU_DEVICE(Index) {
    pool[place] = best[0] == 0 ? kNone : Id(best[0] & 0xFFFFFFFFU);
  });
}

/// A pool of nodes that are likely ends of good edges, chosen two at a time. The first of the two
/// is the node whose least gain from an edge to an earlier first node is greatest, which spreads
/// the pool over the graph. The second is that node's best partner that is not yet in the pool.
Buffer<Id> propose(Backend& backend, const System& system, const GainSketch& sketch) {
  const Edges edges = system.edges;
  const Components components = system.components;
  const Rows rows = system.matrix().rows;
  const auto pool = allocate<Id>(backend, kPool);
  const auto nearest = tabulate<double>(backend, edges.nodes, [=] GOKU_DEVICE(Index u) {
    return rows.length(u) + 1 < components.size(components.of[u]) ? 4 * sketch.gain(u, kNone, 1)
                                                                  : 0;
  });
  const auto neighbour = system.matrix().neighbour;
  for (int place = 0; place < kPool; place += 2) {
    pick(backend, edges.nodes, pool, place, [=] GOKU_DEVICE(Index u) {
      if (place > 0 && u == pool[place - 1]) nearest[u] = 0;
      return nearest[u];
    });
    pick(backend, edges.nodes, pool, place + 1, [=] GOKU_DEVICE(Index v) {
      const Id u = pool[place];
      if (u == kNone || components.of[u] != components.of[v] || nearest[v] == 0) return 0.0;
      const double gain = sketch.gain(u, v, 1);
      nearest[v] = smaller(nearest[v], gain);
      return are_neighbours(rows, neighbour, u, v) ? 0.0 : gain;
    });
  }
  return pool;
}

/// Solves for the pool's columns of M = L⁺, which give the exact score of every pair in the pool.
/// Updates the sketch for an edge at the best pair and returns that pair, or two kNone if no pair
/// can be joined.
NodePair choose_in_pool(Backend& backend, const System& system, const Buffer<Id>& pool,
                        const GainSketch& sketch, Random random) {
  const Edges edges = system.edges;
  const auto of = system.components.of;
  const auto low = allocate_panel<double, 16>(backend, edges.nodes);
  const auto high = allocate_panel<double, 16>(backend, edges.nodes);
  PanelSolver<double, 16> solver(backend, system);
  solve_for_nodes(backend, system, solver, pool, 1e-3, low);
  solve_for_nodes(backend, system, solver, pool.slice(16, 16), 1e-3, high);
  const auto both = PanelList<double, 16>::of(low, high);
  const auto gram = allocate<double>(backend, Index{kPool} * kPool);
  multiply_panels(backend, both, both, gram.data());

  const auto winner = allocate<Id>(backend, 1);
  pick(backend, Index{kPool} * kPool, winner, 0, [=] GOKU_DEVICE(Index cell) {
    const int a = int(cell / kPool);
    const int b = int(cell % kPool);
    const Id u = pool[a];
    const Id v = pool[b];
    if (a >= b || u == kNone || v == kNone || u == v || of[u] != of[v] ||
        edges.has(smaller(u, v), larger(u, v))) {
      return 0.0;
    }
    const auto s = [&](int i, int j) { return gram[i * kPool + j]; };
    const auto m = [&](Id node, int j) { return j < 16 ? low(node, j) : high(node, j - 16); };
    return (s(a, a) + s(b, b) - 2 * s(a, b)) / (1 + m(u, a) + m(v, b) - m(u, b) - m(v, a));
  });
  const Id cell = fetch(backend, winner);
  if (cell == kNone) return {kNone, kNone};
  const int a = cell / kPool;
  const int b = cell % kPool;
  const auto z = tabulate<double>(backend, edges.nodes, [=] GOKU_DEVICE(Index u) {
    return (a < 16 ? low : high)(u, a % 16) - (b < 16 ? low : high)(u, b % 16);
  });
  const Id u = fetch(backend, pool, a);
  const Id v = fetch(backend, pool, b);
  add_to_sketch(backend, sketch, u, v, z, random);
  return {u, v};
}

}  // namespace

std::vector<NodePair> choose_by_sketch(Backend& backend, const Edges& edges, Index steps,
                                       Key seed) {
  // The sketch is drawn anew after this many steps. Greedy choices favour the pairs that a sketch
  // overrates, and the sketch's updates accumulate the errors of the solves.
  constexpr Index kStepsPerSketch = 16;
  std::vector<NodePair> pairs;
  GainSketch sketch;
  for (Index step = 0; step < steps; ++step) {
    const System system = make_system(backend, add_in_order(backend, edges, pairs).edges);
    const Random random{seed, Purpose::gains, int(step / kStepsPerSketch % 65536)};
    if (step % kStepsPerSketch == 0) sketch = make_gain_sketch(backend, system, random);
    const NodePair pair =
        choose_in_pool(backend, system, propose(backend, system, sketch), sketch, random);
    if (pair.u == kNone) break;
    pairs.push_back(pair);
  }
  return pairs;
}

}  // namespace goku::GOKU_BACKEND
