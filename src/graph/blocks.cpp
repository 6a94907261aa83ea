// Bridges and biconnected blocks, after Tarjan and Vishkin (1985). An Euler tour of a spanning
// forest gives each subtree a stretch of places. Whether the edges that leave a subtree reach
// beyond its own stretch, or its parent's, says what the tree edge above it is.

#include "graph/blocks.hpp"

#include "core/random.hpp"
#include "core/text.hpp"
#include "goku/error.hpp"
#include "goku/graph.hpp"
#include "graph/union_find.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// Circuits of arcs. Arcs 2t and 2t + 1 are forest edge t's two directions.
struct Tours {
  Buffer<Id> next;
  /// Flags one arc of each circuit.
  Buffer<std::uint8_t> is_start;
};

Tours euler_tours(Backend& backend, const Edges& edges, const Buffer<Id>& forest,
                  const UnionFind& sets) {
  const Index arcs = 2 * forest.size();
  const auto tail = tabulate<Id>(backend, arcs, [=] GOKU_DEVICE(Index arc) {
    return arc % 2 == 0 ? edges.u[forest[arc / 2]] : edges.v[forest[arc / 2]];
  });
  // The arcs that leave a node, as a linked list. Any order gives a tour.
  const auto first = filled<Id>(backend, edges.nodes, kNone);
  const auto sibling = tabulate<Id>(backend, arcs, [=] GOKU_DEVICE(Index arc) {
    return atomic_exchange(first[tail[arc]], Id(arc));
  });
  const Tours tours{allocate<Id>(backend, arcs), allocate<std::uint8_t>(backend, arcs)};
  for_each(backend, arcs, [=] GOKU_DEVICE(Index arc) {
    const Index back = arc ^ 1;
    tours.next[arc] = sibling[back] != kNone ? sibling[back] : first[tail[back]];
    const Id node = tail[arc];
    tours.is_start[arc] = first[node] == arc && sets.parent[node] == node ? 1 : 0;
  });
  return tours;
}

/// For each arc, how many come after it in its tour. Threads walk short stretches, and pointer
/// jumping links those: linear work, at any depth of tree.
Buffer<Id> arcs_after(Backend& backend, const Tours& tours) {
  const Index arcs = tours.next.size();
  const auto heads = select(backend, arcs, [=] GOKU_DEVICE(Index arc) {
    return tours.is_start[arc] != 0 || scramble(std::uint32_t(arc)) % 32 == 0;
  });
  const Index count = heads.size();
  const auto head_number = places_in(backend, heads, arcs);
  const auto stretch = allocate<Id>(backend, arcs);
  const auto up_to = allocate<Id>(backend, arcs);
  auto onward = allocate<Id>(backend, count);
  auto successor = allocate<Id>(backend, count);
  for_each(backend, count, [=] GOKU_DEVICE(Index k) {
    Id length = 0;
    Id arc = heads[k];
    do {
      up_to[arc] = ++length;
      stretch[arc] = Id(k);
      arc = tours.next[arc];
    } while (head_number[arc] == kNone);
    onward[k] = length;
    successor[k] = tours.is_start[arc] != 0 ? kNone : head_number[arc];
  });
  for (int round = 0; round < bits_below(count); ++round) {
    const auto further = allocate<Id>(backend, count);
    onward = tabulate<Id>(backend, count, [=] GOKU_DEVICE(Index k) {
      const Id next = successor[k];
      further[k] = next == kNone ? kNone : successor[next];
      return next == kNone ? onward[k] : onward[k] + onward[next];
    });
    successor = further;
  }
  return tabulate<Id>(backend, arcs,
                      [=] GOKU_DEVICE(Index arc) { return onward[stretch[arc]] - up_to[arc]; });
}

/// The places from `low` to `high`.
struct Span {
  Id low = INT32_MAX;
  Id high = -1;

  [[nodiscard]] GOKU_DEVICE Span with(Span other) const {
    return {smaller(low, other.low), larger(high, other.high)};
  }
  [[nodiscard]] GOKU_DEVICE bool holds(Span other) const {
    return low <= other.low && other.high <= high;
  }
};

/// A rooted spanning forest. Its tours, one after another, have under 2n places.
struct Forest {
  Buffer<std::uint8_t> has_edge;
  /// The stretch of each node's subtree. The node's own place is its low end.
  Buffer<Span> subtree;
  /// The places that the subtree's nodes have, or have an edge outside the forest to.
  Buffer<Span> reach;

  /// Of a tree edge, the child. Of any other, the end that the tour meets later.
  [[nodiscard]] GOKU_DEVICE Id later_end(const Edges& edges, Index e) const {
    return subtree[edges.u[e]].low > subtree[edges.v[e]].low ? edges.u[e] : edges.v[e];
  }
};

Buffer<Span> find_subtrees(Backend& backend, const Edges& edges, const Buffer<Id>& forest,
                           const UnionFind& sets) {
  const Tours tours = euler_tours(backend, edges, forest, sets);
  const auto after = arcs_after(backend, tours);
  const auto tour_length = filled<Id>(backend, edges.nodes, 0);
  for_each(backend, after.size(), [=] GOKU_DEVICE(Index arc) {
    const Id e = forest[arc / 2];
    if (tours.is_start[arc] != 0)
      tour_length[arc % 2 == 0 ? edges.u[e] : edges.v[e]] = after[arc] + 1;
  });
  // Only a root has a tour, and takes one more place for itself.
  const auto first = partial_sums(backend, edges.nodes, [=] GOKU_DEVICE(Index u) {
    return sets.parent[u] == u ? tour_length[u] + 1 : 0;
  });
  const auto subtree = tabulate<Span>(backend, edges.nodes, [=] GOKU_DEVICE(Index u) {
    return Span{Id(first[u]), Id(first[u + 1] - 1)};
  });
  for_each(backend, forest.size(), [=] GOKU_DEVICE(Index t) {
    const Id u = edges.u[forest[t]];
    const Id last = Id(first[sets.root(u) + 1] - 1);
    const Id there = last - after[2 * t];
    const Id back = last - after[2 * t + 1];
    subtree[there < back ? edges.v[forest[t]] : u] = {smaller(there, back), larger(there, back)};
  });
  return subtree;
}

/// Each subtree's reach, from a segment tree over the places.
Buffer<Span> find_reaches(Backend& backend, const Edges& edges, const Forest& forest) {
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

Forest make_forest(Backend& backend, const Edges& edges) {
  if (edges.nodes > kMaxCount / 2) {
    throw InputError(text("resistances take at most ", kMaxCount / 2, " nodes"));
  }
  const UnionFind sets{sequence(backend, edges.nodes)};
  Forest forest;
  forest.has_edge = tabulate<std::uint8_t>(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    return sets.join(edges.u[e], edges.v[e]);
  });
  forest.subtree = find_subtrees(backend, edges, backend.select(forest.has_edge), sets);
  forest.reach = find_reaches(backend, edges, forest);
  return forest;
}

}  // namespace

Buffer<std::uint8_t> find_bridges(Backend& backend, const Edges& edges) {
  const Forest forest = make_forest(backend, edges);
  return tabulate<std::uint8_t>(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    if (forest.has_edge[e] == 0) return false;
    const Id child = forest.later_end(edges, e);
    return forest.subtree[child].holds(forest.reach[child]);
  });
}

// A node stands for the tree edge above it. Two such edges share a cycle if an edge joins their
// subtrees from side to side, or if the lower one's subtree reaches beyond the upper one's.
Buffer<Id> find_blocks(Backend& backend, const Edges& edges) {
  const Forest forest = make_forest(backend, edges);
  const UnionFind sets{sequence(backend, edges.nodes)};
  for_each(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    const Id later = forest.later_end(edges, e);
    const Id earlier = edges.u[e] ^ edges.v[e] ^ later;
    const Span below = forest.has_edge[e] != 0 ? forest.reach[later] : forest.subtree[later];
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
