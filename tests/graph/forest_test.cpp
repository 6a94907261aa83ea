#include "graph/forest.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <random>

#include "graph/blocks.hpp"
#include "tests/support/backend_test.hpp"

namespace goku::GOKU_BACKEND {
namespace {

using Forest = BackendTest;
using Flags = std::vector<std::uint8_t>;

/// Kruskal's algorithm: whether each edge in `order` joins two trees of those before it.
Flags joins_two_trees(const Graph& graph, const std::vector<Id>& order) {
  std::vector<Id> parent(graph.nodes);
  std::iota(parent.begin(), parent.end(), 0);
  const auto root = [&](Id u) {
    while (parent[u] != u) u = parent[u] = parent[parent[u]];
    return u;
  };
  Flags flags;
  for (const Id e : order) {
    const Id a = root(graph.sources[e]);
    const Id b = root(graph.targets[e]);
    flags.push_back(a != b ? 1 : 0);
    parent[a] = b;
  }
  return flags;
}

TEST_F(Forest, EqualsKruskals) {
  auto graphs = awkward_graphs();
  graphs.push_back({"hub", star(10'000).add(1, 2).add(5, 9999)});
  graphs.push_back({"large", random_scattered(scaled(30'000, 500), scaled(70'000, 1100), 1)});
  for (const auto& [name, graph] : graphs) {
    const auto network = network_of(graph);
    std::vector<Id> order(network.edges.size());
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), std::mt19937_64(order.size()));
    EXPECT_EQ(get(minimum_forest(backend, put(network), put(order))),
              joins_two_trees(reference::write(network), order))
        << name;
  }
}

TEST_F(Forest, BridgesAreTheEdgesThatNoOthersReplace) {
  for (const auto& [name, graph] : awkward_graphs()) {
    const auto network = network_of(graph);
    const Graph listed = reference::write(network);
    std::vector<Id> order(listed.edges());
    std::iota(order.begin(), order.end(), 0);
    Flags expected;
    for (Id e = 0; e < listed.edges(); ++e) {
      std::rotate(order.begin(), order.begin() + 1, order.end());  // Now e comes last.
      expected.push_back(joins_two_trees(listed, order).back());
    }
    EXPECT_EQ(get(find_bridges(backend, put(network))), expected) << name;
  }
}

// Two edges at a node are in one block if their other ends stay connected without that node.
TEST_F(Forest, BlocksAreWhatNoSingleNodeSeparates) {
  for (Key seed = 0; seed < Key(scaled(40, 2)); ++seed) {
    const auto network = network_of(random_scattered(40, 30 + Index(seed), seed + 1));
    const Graph graph = reference::write(network);
    const Id m = Id(graph.edges());
    std::vector<Id> expected(m);
    std::iota(expected.begin(), expected.end(), 0);
    for (Id cut = 0; cut < graph.nodes; ++cut) {
      auto rest = network;
      std::erase_if(rest.edges, [&](const auto& edge) {
        return edge.first.first == cut || edge.first.second == cut;
      });
      const auto part = reference::component_labels(reference::find_components(rest), graph.nodes);
      const auto beyond = [&](Id e) {
        const bool touches = graph.sources[e] == cut || graph.targets[e] == cut;
        return touches ? Index(part[graph.sources[e] + graph.targets[e] - cut]) : -1 - e;
      };
      for (Id e = 0; e < m; ++e) {
        for (Id f = 0; f < e; ++f) {
          if (beyond(e) != beyond(f)) continue;
          const auto [low, high] = std::minmax({expected[e], expected[f]});
          std::ranges::replace(expected, high, low);
        }
      }
    }
    EXPECT_EQ(get(find_blocks(backend, put(network))), expected) << seed;
  }
}

TEST_F(Forest, BridgesAreFoundAtAHubAndAlongADeepTree) {
  Flags at_hub(10'001, 1);
  at_hub[0] = at_hub[1] = at_hub[10'000] = 0;
  EXPECT_EQ(get(find_bridges(backend, put(network_of(star(10'000).add(1, 2))))), at_hub);

  const Id nodes = scaled(100'000, 1000);
  Flags along_tail(nodes, 1);
  std::fill_n(along_tail.begin(), nodes / 2 + 1, 0);
  EXPECT_EQ(get(find_bridges(backend, put(network_of(path(nodes).add(0, nodes / 2))))), along_tail);
}

}  // namespace
}  // namespace goku::GOKU_BACKEND
