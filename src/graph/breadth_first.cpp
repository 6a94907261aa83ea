#include "graph/breadth_first.hpp"

#include <cstdint>

namespace goku::GOKU_BACKEND {
namespace {

constexpr int kUnreached = 255;

/// A node's parent is the neighbour of the largest key on the level above. So the heaviest edge
/// wins, and a tie goes to the larger node.
GOKU_DEVICE Key parent_key(float weight, Id neighbour) {
  return ordered_bits(weight) >> 32 << 32 | Key(neighbour);
}

#ifdef GOKU_BACKEND_CPU
/// A byte for each node keeps the depths in cache.
using Depth = std::uint8_t;

/// Searches from a queue, on one thread, and so looks at each arc once.
class DepthSearch {
 public:
  DepthSearch(Backend& backend, const Edges& edges, const Rows& rows, const Buffer<Id>& neighbour,
              const Buffer<Depth>& depth)
      : rows_(rows),
        neighbour_(neighbour),
        depth_(depth),
        queue_(allocate<Id>(backend, edges.nodes + 1)) {
    for (Id u = 0; u < edges.nodes; ++u) {
      if (depth[u] == 0) queue_[reached_++] = u;
    }
  }

  /// Gives the nodes their depths, up to `last`, and returns how many nodes now have a depth.
  Index reach(int, int last) {
    Depth* depth = depth_.data();
    Id* queue = queue_.data();
    const Id* neighbour = neighbour_.data();
    Index reached = reached_;
    for (; next_ < reached && reached < rows_.count && depth[queue[next_]] < last; ++next_) {
      // The queue leaps about the graph, so the lists of later nodes are fetched ahead.
      if (next_ + 2 * kAhead < reached) {
        __builtin_prefetch(&rows_.offsets[queue[next_ + 2 * kAhead]]);
        __builtin_prefetch(&neighbour[rows_.begin(queue[next_ + kAhead])]);
      }
      const Id u = queue[next_];
      const auto below = Depth(depth[u] + 1);
      // Every neighbour is written to the queue, but the queue grows only past a new neighbour. So
      // there is no branch to mispredict.
      for (Index arc = rows_.begin(u), end = rows_.end(u); arc < end; ++arc) {
        const Id v = queue[reached] = neighbour[arc];
        reached += Index(depth[v] == kUnreached);
        depth[v] = smaller(depth[v], below);
      }
    }
    return reached_ = reached;
  }

  /// Each node's largest parent_key(), or 0 for a root.
  Buffer<Key> parents(Backend& backend, const Buffer<float>& weight) const {
    return tabulate<Key>(backend, rows_.count, [&](Index u) {
      Key best = 0;
      for (Index arc = rows_.begin(u); arc < rows_.end(u); ++arc) {
        const Id v = neighbour_[arc];
        best = larger(best, parent_key(weight[arc], v) & -Key(depth_[v] < depth_[u]));
      }
      return best;
    });
  }

 private:
  static constexpr Index kAhead = 12;

  Rows rows_;
  Buffer<Id> neighbour_;
  Buffer<Depth> depth_;
  Buffer<Id> queue_;
  Index next_ = 0;
  Index reached_ = 0;
};
#else
using Depth = Id;

/// Takes a pass over all the edges for each level, so that a hub holds up no thread.
struct DepthSearch {
  Backend& backend;
  Edges all_edges;
  Buffer<Depth> depths;

  DepthSearch(Backend& own, const Edges& edges, const Rows&, const Buffer<Id>&,
              const Buffer<Depth>& depth)
      : backend(own), all_edges(edges), depths(depth) {}

  /// Assigns the depths after `done` up to `last`, and returns how many nodes now have a depth.
  Index reach(int done, int last) const {
    const Edges edges = all_edges;
    const auto depth = depths;
    for (int level = done; level < last; ++level) {
      for_each(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
        const Depth a = atomic_load(depth[edges.u[e]]);
        const Depth b = atomic_load(depth[edges.v[e]]);
        if (smaller(a, b) != level || larger(a, b) != kUnreached) return;
        atomic_store(depth[a == level ? edges.v[e] : edges.u[e]], Depth{level + 1});
      });
    }
    return Index(
        sum(backend, edges.nodes, [=] GOKU_DEVICE(Index u) { return depth[u] != kUnreached; }));
  }

  /// Each node's largest parent_key(), or 0 for a root.
  Buffer<Key> parents(Backend&, const Buffer<float>&) const {
    const Edges edges = all_edges;
    const auto depth = depths;
    const auto best = filled<Key>(backend, edges.nodes, 0);
    for_each(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
      const Id u = edges.u[e];
      const Id v = edges.v[e];
      if (depth[u] == depth[v]) return;
      const Id lower = depth[u] > depth[v] ? u : v;
      atomic_max(best[lower], parent_key(float(edges.w[e]), u ^ v ^ lower));
    });
    return best;
  }
};
#endif

SearchForest link_to_parents(Backend& backend, const Buffer<Key>& best, const Buffer<Depth>& depth,
                             int deepest) {
  const Index n = depth.size();
  const Groups levels =
      group_by(backend, tabulate<Id>(backend, n, [=] GOKU_DEVICE(Index u) { return depth[u]; }),
               deepest + 1);
  const auto order = levels.members;
  const auto place = places_in(backend, order, n);
  const auto resistance = allocate<float>(backend, n);
  const auto parent = tabulate<Id>(backend, n, [=] GOKU_DEVICE(Index i) {
    const Key key = best[order[i]];
    // The key has the weight rounded down, so the resistance errs on the safe side of a bound.
    resistance[i] = key == 0 ? 0 : float(1 / from_ordered_bits(key >> 32 << 32));
    return key == 0 ? kNone : place[key & INT32_MAX];
  });
  std::vector<Index> first = download(backend, levels.offsets);
  while (first.size() > 2 && first[first.size() - 2] == n) first.pop_back();
  return {order, first, parent, resistance};
}

}  // namespace

std::optional<SearchForest> find_shallow_forest(Backend& backend, const Edges& edges,
                                                const LaplacianMatrix<float>& matrix,
                                                const Buffer<Id>& roots, int levels) {
  const auto depth = filled<Depth>(backend, edges.nodes, kUnreached);
  for_each(backend, roots.size(), [=] GOKU_DEVICE(Index c) {
    if (roots[c] != kNone) depth[roots[c]] = 0;
  });
  DepthSearch search(backend, edges, matrix.rows, matrix.neighbour, depth);
  // On a GPU each read is costly, so the search's progress is read only after several levels, and
  // then each time that the depth has doubled.
  for (int done = 0, last = smaller(levels, 8); done < kUnreached - 1;
       done = last, last = smaller(2 * last, kUnreached - 1)) {
    const Index reached = search.reach(done, last);
    if (reached == edges.nodes)
      return link_to_parents(backend, search.parents(backend, matrix.weight), depth, last);
    if (last >= levels && 10 * reached < 9 * edges.nodes) break;
  }
  return std::nullopt;
}

bool reaches_most(Backend& backend, const Edges& edges, const Rows& rows,
                  const Buffer<Id>& neighbour, Id root, int levels) {
  const auto depth = tabulate<Depth>(
      backend, edges.nodes, [=] GOKU_DEVICE(Index u) { return u == root ? 0 : kUnreached; });
  DepthSearch search(backend, edges, rows, neighbour, depth);
  return 10 * search.reach(0, levels) >= 9 * edges.nodes;
}

}  // namespace goku::GOKU_BACKEND
