#include "graph/rooted_forest.hpp"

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

/// For each arc, how many arcs come after it in its tour. Threads walk short stretches of the
/// tours, and pointer jumping links the stretches. The work is linear however deep the trees are.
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
  // Only a root has a tour. The root takes one place more than its tour, for itself.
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

}  // namespace

RootedForest root_forest(Backend& backend, const Edges& edges) {
  if (edges.nodes > kMaxCount / 2) {
    throw InputError(text("resistances take at most ", kMaxCount / 2, " nodes"));
  }
  const UnionFind sets{sequence(backend, edges.nodes)};
  const auto has_edge = tabulate<std::uint8_t>(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    return sets.join(edges.u[e], edges.v[e]);
  });
  return {has_edge, find_subtrees(backend, edges, backend.select(has_edge), sets)};
}

}  // namespace goku::GOKU_BACKEND
