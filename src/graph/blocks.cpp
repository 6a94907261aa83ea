// Bridges and biconnected blocks, after Tarjan and Vishkin (1985). An Euler tour of a spanning
// forest gives each subtree a range of places. A tree edge is classified by whether the edges that
// leave the subtree below it reach beyond that subtree's range, or beyond the parent's range.

#include "graph/blocks.hpp"

#include "graph/rooted_forest.hpp"
#include "graph/union_find.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// For each subtree, the range of the places that its nodes occupy or reach by an edge outside the
/// forest. A segment tree over the places gives these ranges.
Buffer<Span> find_reaches(Backend& backend, const Edges& edges, const RootedForest& forest) {
  const Index leaves = 2 * edges.nodes;
  const auto tree = filled(backend, 2 * leaves, Span{});
  const auto subtree = forest.subtree;
  const auto has_edge = forest.has_edge;
  for_each(backend, edges.nodes, [=] GOKU_DEVICE(Index u) {
    tree[leaves + subtree[u].low] = {subtree[u].low, subtree[u].low};
  });
  for_each(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    if (has_edge[e] != 0) return;
    const Id earlier = smaller(subtree[edges.u[e]].low, subtree[edges.v[e]].low);
    const Id later = larger(subtree[edges.u[e]].low, subtree[edges.v[e]].low);
    atomic_min(tree[leaves + later].low, earlier);
    atomic_max(tree[leaves + earlier].high, later);
  });
  for (Index first = Index{1} << bits_below(leaves) >> 1; first > 0; first /= 2) {
    for_each(backend, smaller(2 * first, leaves) - first, [=] GOKU_DEVICE(Index k) {
      tree[first + k] = tree[2 * (first + k)].with(tree[2 * (first + k) + 1]);
    });
  }
  return tabulate<Span>(backend, edges.nodes, [=] GOKU_DEVICE(Index u) {
    Span reach;
    Index end = leaves + subtree[u].high + 1;
    for (Index begin = leaves + subtree[u].low; begin < end; begin = (begin + 1) / 2, end /= 2) {
      reach = reach.with(tree[begin]).with(tree[end - 1]);
    }
    return reach;
  });
}

}  // namespace

Buffer<std::uint8_t> find_bridges(Backend& backend, const Edges& edges) {
  const RootedForest forest = root_forest(backend, edges);
  const auto reach = find_reaches(backend, edges, forest);
  return tabulate<std::uint8_t>(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    if (forest.has_edge[e] == 0) return false;
    const Id child = forest.later_end(edges, e);
    return forest.subtree[child].holds(reach[child]);
  });
}

// Each node stands for the tree edge above it. Two tree edges share a cycle if another edge joins
// their subtrees and neither subtree contains the other, or if the lower edge's subtree reaches
// beyond the upper edge's subtree.
Buffer<Id> find_blocks(Backend& backend, const Edges& edges) {
  const RootedForest forest = root_forest(backend, edges);
  const auto reach = find_reaches(backend, edges, forest);
  const UnionFind sets{sequence(backend, edges.nodes)};
  for_each(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    const Id later = forest.later_end(edges, e);
    const Id earlier = edges.u[e] ^ edges.v[e] ^ later;
    const Span below = forest.has_edge[e] != 0 ? reach[later] : forest.subtree[later];
    if (!forest.subtree[earlier].holds(below)) sets.join(earlier, later);
  });
  const auto first_edge = filled<Id>(backend, edges.nodes, INT32_MAX);
  const auto set = tabulate<Id>(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    const Id root = sets.root(forest.later_end(edges, e));
    atomic_min(first_edge[root], Id(e));
    return root;
  });
  return gather(backend, first_edge, set);
}

}  // namespace goku::GOKU_BACKEND
