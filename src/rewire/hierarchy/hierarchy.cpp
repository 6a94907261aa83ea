// Hierarchical support graphs (Vonessen, Grötschla and Wattenhofer, 2024).

#include "rewire/hierarchy/hierarchy.hpp"

#include "rewire/hierarchy/clusters.hpp"
#include "rewire/method.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// One level's nodes, with their edges to each other and to their parents. Node numbers count from
/// the level's first node.
struct Tier {
  Edges edges;
  Buffer<Id> parents;
};

/// The weight of each node's heaviest edge, as ordered_bits() encodes it.
Buffer<Key> heaviest_edges(Backend& backend, const Edges& edges) {
  const auto most = filled<Key>(backend, edges.nodes, 0);
  for_each(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    atomic_max(most[edges.u[e]], ordered_bits(edges.w[e]));
    atomic_max(most[edges.v[e]], ordered_bits(edges.w[e]));
  });
  return most;
}

Buffer<Key> heaviest_by_cluster(Backend& backend, const Clusters& clusters,
                                const Buffer<Key>& weight) {
  const auto of = clusters.of;
  const auto most = filled<Key>(backend, clusters.graph.nodes, 0);
  for_each(backend, of.size(), [=] GOKU_DEVICE(Index u) {
    if (of[u] != kNone) atomic_max(most[of[u]], weight[u]);
  });
  return most;
}

/// The level with the edges `within`, and with an edge from each node to its cluster's node.
Tier join_upward(Backend& backend, const Edges& within, const Buffer<Id>& cluster,
                 const Buffer<Key>& weight) {
  const Index n = within.nodes;
  const auto parents = tabulate<Id>(backend, n, [=] GOKU_DEVICE(Index u) {
    return cluster[u] == kNone ? kNone : n + cluster[u];
  });
  const auto children =
      select(backend, n, [=] GOKU_DEVICE(Index u) { return cluster[u] != kNone; });
  const Edges upward{n, children, gather(backend, parents, children),
                     tabulate<double>(backend, children.size(), [=] GOKU_DEVICE(Index i) {
                       return from_ordered_bits(weight[children[i]]);
                     })};
  return {add_edges(backend, within, upward).edges, parents};
}

Edges with_lighter_end(Backend& backend, Edges edges, const Buffer<Key>& weight) {
  edges.w = tabulate<double>(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    return from_ordered_bits(smaller(weight[edges.u[e]], weight[edges.v[e]]));
  });
  return edges;
}

void check_size(Index count, const char* what) {
  if (count > kMaxCount) {
    throw InputError(text("the result could have ", count, what, ", and the most is ", kMaxCount));
  }
}

Edit stack(Backend& backend, const std::vector<Tier>& tiers) {
  Index nodes = 0;
  Index count = 0;
  for (const Tier& tier : tiers) nodes += tier.edges.nodes, count += tier.edges.count();
  check_size(count, " edges");
  const Edges out = allocate_edges(backend, nodes, count);
  const auto steps = allocate<Id>(backend, count);
  const AddedNodes added{allocate<Id>(backend, nodes), allocate<Id>(backend, nodes)};
  Id first_node = 0;
  Index first_edge = 0;
  for (Id level = 0; level < std::ssize(tiers); ++level) {
    const Tier& tier = tiers[level];
    for_each(backend, tier.edges.nodes, [=] GOKU_DEVICE(Index u) {
      added.levels[first_node + u] = level;
      added.parents[first_node + u] =
          tier.parents[u] == kNone ? kNone : first_node + tier.parents[u];
    });
    for_each(backend, tier.edges.count(), [=] GOKU_DEVICE(Index e) {
      out.u[first_edge + e] = first_node + tier.edges.u[e];
      out.v[first_edge + e] = first_node + tier.edges.v[e];
      out.w[first_edge + e] = tier.edges.w[e];
      steps[first_edge + e] = level + Id(tier.edges.v[e] >= tier.edges.nodes);
    });
    first_node += Id(tier.edges.nodes);
    first_edge += tier.edges.count();
  }
  return {out, steps, {}, added};
}

}  // namespace

Edit grow_hierarchy(Backend& backend, const Edges& edges, const Buffer<Id>& names,
                    const HierarchyOptions& options) {
  // Each level has at most half the nodes of the one below.
  check_size(2 * edges.nodes, " nodes");
  check_size(edges.count() + edges.nodes, " edges");
  std::vector<Tier> tiers;
  Clusters top{{}, edges, names};
  Edges within = edges;
  auto weight = heaviest_edges(backend, edges);
  while (within.count() > 0 && std::ssize(tiers) < options.levels.value_or(kMaxCount)) {
    top = find_clusters(backend, top.graph, top.names, options.ratio,
                        {options.seed, Purpose::clusters, int(tiers.size())});
    tiers.push_back(join_upward(backend, within, top.of, weight));
    weight = heaviest_by_cluster(backend, top, weight);
    within = with_lighter_end(backend, top.graph, weight);
  }
  tiers.push_back({within, filled<Id>(backend, within.nodes, kNone)});
  return stack(backend, tiers);
}

template <>
Edit apply(Backend& backend, const InputGraph& input, const FeatureTable&,
           const HierarchyOptions& options) {
  return grow_hierarchy(backend, input.edges, sequence(backend, input.edges.nodes), options);
}

}  // namespace goku::GOKU_BACKEND
