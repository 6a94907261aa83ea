// Swaps for trees, and graphs that are nearly trees. A branch of s nodes that hangs from a by the
// bridge ab changes places with a leaf d of c. In a tree, with F(u) the sum of u's distances, total
// resistance then falls by
//
//   (s − 1)·(F(a) − F(c)) + (s − 1)²·distance(a, c).
//
// Other graphs are judged by a spanning forest. F rises along every path from a tree's median, so
// after any number of swaps with F(c) < F(b) every node still has a path to the median.

#include "graph/blocks.hpp"
#include "graph/forest.hpp"
#include "graph/rooted_forest.hpp"
#include "rewire/swap/swaps.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// Each node's F (its farness) and its distance from the median (its depth). Both are known only up
/// to a constant for each tree.
struct Centrality {
  Buffer<Span> subtree;
  Buffer<Index> farness_sums;
  Buffer<Index> depth_sums;

  [[nodiscard]] GOKU_DEVICE Index farness(Id u) const { return farness_sums[subtree[u].low + 1]; }
  [[nodiscard]] GOKU_DEVICE Index depth(Id u) const { return depth_sums[subtree[u].low + 1]; }
};

Centrality find_centrality(Backend& backend, const Edges& edges, const Components& components) {
  const auto flags = minimum_forest(backend, edges, sequence(backend, edges.count()));
  const auto subtree =
      root_forest(backend, subgraph(backend, edges, backend.select(flags))).subtree;
  // F is summed along a tour of the tree. A step down into a subtree of s nodes comes 1 closer to
  // those nodes, and moves 1 away from all the others. The step back up undoes that change.
  const auto step = filled<Index>(backend, 2 * edges.nodes, 0);
  for_each(backend, edges.nodes, [=] GOKU_DEVICE(Index u) {
    const Index size = components.size(components.of[u]);
    if (subtree[u].nodes() == size) return;
    step[subtree[u].low] = size - 2 * subtree[u].nodes();
    step[subtree[u].high] = 2 * subtree[u].nodes() - size;
  });
  return {subtree, partial_sums(backend, step.size(), [=] GOKU_DEVICE(Index i) { return step[i]; }),
          partial_sums(backend, step.size(),
                       [=] GOKU_DEVICE(Index i) { return int(step[i] > 0) - int(step[i] < 0); })};
}

/// A bridge, with its more central end as `inner`, and the number of nodes beyond the bridge.
struct Branch {
  Id inner;
  Id outer;
  Index nodes;
};

GOKU_DEVICE Branch branch_of(const Swapping& graph, const Centrality& tree, Index e) {
  const Id u = graph.now.edges.u[e];
  const Id v = graph.now.edges.v[e];
  const Index rise = tree.farness(v) - tree.farness(u);
  const Index nodes = (graph.components.size(graph.components.of[u]) - larger(rise, -rise)) / 2;
  return rise > 0 ? Branch{u, v, nodes} : Branch{v, u, nodes};
}

}  // namespace

Index swap_bridges(Backend& backend, Swapping& graph, Index wanted, Random random) {
  const Swapping now = graph;
  const Edges edges = now.now.edges;
  const Centrality tree = find_centrality(backend, edges, now.components);
  const auto is_bridge = find_bridges(backend, edges);
  const auto beyond = tabulate<Id>(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    return is_bridge[e] != 0 && now.may_remove(e) ? branch_of(now, tree, e).nodes : 0;
  });
  const auto branches =
      select(backend, edges.count(), [=] GOKU_DEVICE(Index e) { return beyond[e] > 1; });
  if (branches.empty()) return 0;
  const EdgePool leaves = make_pool(
      backend, now,
      select(backend, edges.count(), [=] GOKU_DEVICE(Index e) { return beyond[e] == 1; }));
  const auto scored = tabulate<Swap>(backend, swaps_to_score(wanted), [=] GOKU_DEVICE(Index i) {
    const Bits bits = random.bits(Key(i));
    const Id first = branches[Index(bits.low % Key(branches.size()))];
    const Id place = leaves.pick(now.components.of[edges.u[first]], bits.high);
    if (place == kNone) return Swap{};
    const Branch branch = branch_of(now, tree, first);
    const Branch leaf = branch_of(now, tree, leaves.edges[place]);
    if (tree.farness(leaf.inner) >= tree.farness(branch.outer)) return Swap{};
    // The distance is at least the difference in depth.
    const Index nearer = tree.depth(branch.inner) - tree.depth(leaf.inner);
    const auto moved = double(branch.nodes - 1);
    const double gain = moved * double(tree.farness(branch.inner) - tree.farness(leaf.inner)) +
                        square(moved) * double(larger(nearer, -nearer));
    return Swap{first,      leaves.edges[place], branch.inner, branch.outer,
                leaf.outer, leaf.inner,          gain};
  });
  return make_swaps(backend, graph, scored, wanted, random);
}

}  // namespace goku::GOKU_BACKEND
