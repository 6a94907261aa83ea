#include "graph/input.hpp"

#include <map>

#include "graph/adjacency.hpp"
#include "graph/long_input.hpp"
#include "tests/support/backend_test.hpp"

namespace goku::GOKU_BACKEND {
namespace {

class Input : public BackendTest {
 protected:
  /// The edges on the host, each with its position in the caller's list.
  Graph with_origins(const InputGraph& input) {
    const Derived all{input.edges, sequence(backend, input.edges.count())};
    Graph found = get(all);
    found.origins = download(backend, find_origins(backend, input, all));
    return found;
  }
};

/// Lists some edges again, reversed, heavier, lighter or with no weight, and adds loops.
TestGraph untidy(TestGraph graph) {
  for (Index e = graph.edges() - 1; e >= 0; e -= 3) {
    graph.add(graph.targets[e], graph.sources[e], graph.weights[e] * double(e % 4) / 2);
  }
  for (Id u = 0; u < graph.nodes; u += 5) graph.add(u, u, -1);
  return graph;
}

/// Both directions of every edge, sorted, some with a lighter mirror, and self-loops among them.
/// `dropped` arcs are left out, from the two ends of the list in turn.
TestGraph as_sorted_arcs(const TestGraph& graph, Index dropped) {
  std::map<std::pair<Id, Id>, double> arcs;
  for (Index e = 0; e < graph.edges(); ++e) {
    arcs[{graph.sources[e], graph.targets[e]}] = graph.weights[e];
    arcs[{graph.targets[e], graph.sources[e]}] = graph.weights[e] / (e % 3 == 0 ? 2 : 1);
  }
  // The first arc is upward and the last is downward, so dropping both keeps the counts equal.
  for (Index k = 0; k < dropped && !arcs.empty(); ++k)
    arcs.erase(k % 2 == 0 ? arcs.begin() : std::prev(arcs.end()));
  for (Id u = 0; u < graph.nodes; u += 5) arcs[{u, u}] = 1;
  TestGraph out{graph.nodes};
  for (const auto& [arc, weight] : arcs) out.add(arc.first, arc.second, weight);
  return out;
}

TEST_F(Input, EqualsTheReference) {
  auto graphs = awkward_graphs();
  graphs.push_back({"hub", shuffled(star(10'000), 1)});
  for (const auto& [name, tidy] : graphs) {
    for (const TestGraph& graph :
         {tidy, untidy(tidy), as_sorted_arcs(tidy, 0), as_sorted_arcs(tidy, 2)}) {
      const auto expected = reference::read(graph.view());
      const InputGraph actual = read_input(backend, put(graph));
      EXPECT_TRUE(same_graph(with_origins(actual), reference::write(expected))) << name;
      EXPECT_EQ(actual.warnings(), expected.warnings) << name;
    }
  }
}

TEST_F(Input, EqualsTheReferenceInChunks) {
  for (const TestGraph& tidy : {star(40), weighted(random_scattered(60, 90, 1), 10, 1)}) {
    TestGraph graph = untidy(tidy);
    for (const Duplicates rule : {Duplicates::sum, Duplicates::first, Duplicates::mean}) {
      graph.duplicates = rule;
      const auto expected = reference::read(graph.view());
      const InputGraph actual = read_in_chunks(backend, put(graph), false);
      EXPECT_TRUE(same_graph(with_origins(actual), reference::write(expected)));
      EXPECT_EQ(actual.warnings(), expected.warnings);
    }
  }
}

TEST_F(Input, KeepsTheLargestWeightAndTheFirstPosition) {
  TestGraph graph{4};
  graph.add(3, 2, 1).add(0, 1, 0).add(2, 3, 5).add(1, 0, 2).add(3, 2, 0);
  const InputGraph input = read_input(backend, put(graph));
  EXPECT_TRUE(
      same_graph(get(Derived{input.edges, input.origin}), {4, {0, 2}, {1, 3}, {2, 5}, {3, 0}}));
  EXPECT_EQ(input.warnings().size(), 2U);
}

TEST_F(Input, GivesTheReferencesDegrees) {
  auto graphs = awkward_graphs();
  graphs.push_back({"hub", shuffled(weighted(star(10'000), 10, 1), 2)});
  for (const auto& [name, graph] : graphs) {
    const auto network = network_of(graph);
    const Edges edges = put(network);
    EXPECT_TRUE(near(get(weighted_degrees(backend, make_adjacency(backend, edges), edges.w)),
                     reference::weighted_degrees(network), 1e-13))
        << name;
  }
}

}  // namespace
}  // namespace goku::GOKU_BACKEND
