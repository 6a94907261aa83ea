#include <numeric>

#include "goku/goku.hpp"
#include "tests/support/batches.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/naive.hpp"
#include "tests/support/platform.hpp"
#include "tests/support/promises.hpp"
#include "tests/support/tools.hpp"

namespace goku::test {
namespace {

std::vector<double> degrees_of(const GraphView& graph) {
  std::vector<double> degrees;
  for (const auto& row : adjacency_matrix(copy_of(graph))) {
    degrees.push_back(std::reduce(row.begin(), row.end()));
  }
  return degrees;
}

void expect_swapped(const TestGraph& graph, const Rewired& result) {
  EXPECT_TRUE(keeps_promises(graph.view(), result, graph.edges()));
  EXPECT_EQ(degrees_of(result.graph.view()), degrees_of(graph.view()));
  EXPECT_EQ(result.graph.weights, std::vector<double>(graph.edges(), 1));
}

TEST(Swap, KeepsDegreesAndComponentsAndLowersResistance) {
  std::vector<TestGraph> graphs = {grid(12, 12), side_by_side({grid(4, 20), path(1), grid(3, 25)}),
                                   random_tree(120, 1)};
  for (Key seed = 2; seed < Key(scaled(12, 0)); ++seed) {
    graphs.push_back(shuffled(random_connected(150, 149 + 4 * Index(seed), seed), seed));
  }
  for (Key seed = 0; const TestGraph& graph : graphs) {
    SCOPED_TRACE(seed);
    const Rewired result = rewire(make_context(), graph.view(), SwapOptions{6, seed++});
    expect_swapped(graph, result);
    EXPECT_EQ(std::tuple(result.report.added, result.report.removed), std::tuple(6, 6));
    EXPECT_LT(reference::total_resistance(result.graph.view()),
              reference::total_resistance(graph.view()));
  }
}

TEST(Swap, KeepsAnyNumberOfSwapsConnectedWithoutVerifying) {
  for (Key seed = 0; seed < Key(scaled(40, 2)); ++seed) {
    SCOPED_TRACE(seed);
    const TestGraph graph =
        side_by_side({shuffled(random_connected(60, 59 + Index(seed % 8), seed), seed),
                      small_random_graph(seed)});
    const Rewired result = rewire(make_context(), graph.view(), SwapOptions{1000, seed, false});
    expect_swapped(graph, result);
    EXPECT_GT(result.report.added, 0);
  }
}

/// Of the trees with three legs and seven nodes, legs of two have the least sum of distances.
TEST(Swap, EvensOutTheLegsOfASpider) {
  TestGraph spider{7};
  spider.add(0, 1).add(0, 2).add(2, 3).add(0, 4).add(4, 5).add(5, 6);
  const Rewired result = rewire(make_context(), spider.view(), SwapOptions{});
  EXPECT_TRUE(near(reference::total_resistance(result.graph.view()), 48, 1e-12));
}

TEST(Swap, TakesATailIntoACycle) {
  for (TestGraph graph : {cycle(6), clique(5)}) {
    for (int i = 0; i < 10; ++i, ++graph.nodes) graph.add(graph.nodes - 1, graph.nodes);
    const Rewired result = rewire(make_context(), graph.view(), SwapOptions{});
    expect_swapped(graph, result);
    EXPECT_LT(reference::total_resistance(result.graph.view()),
              0.8 * reference::total_resistance(graph.view()));
  }
}

TEST(Swap, SaysWhatItCouldNotDo) {
  for (const TestGraph& graph : {path(0), path(2), path(9), star(8), clique(6)}) {
    const Rewired result = rewire(make_context(), graph.view(), SwapOptions{});
    EXPECT_TRUE(result.report.unchanged);
    expect_swapped(graph, result);
  }
  const Rewired odd = rewire(make_context(), grid(8, 8).view(), SwapOptions{.alpha = 5});
  EXPECT_EQ(odd.report.warnings,
            std::vector<std::string>{"only 4 of the 5 edges were swapped, since they go in pairs"});
  EXPECT_TRUE(refuses([] { rewire(make_context(), barbell(4, 2).view(), SwapOptions{}); },
                      "only for unweighted"));
}

TEST(Swap, GivesEachGraphOfABatchItsOwnResult) {
  GOKU_REQUIRE_REPEATS();
  const std::vector<TestGraph> graphs = {grid(5, 7), path(0), random_tree(30, 1)};
  const TestBatch batch(graphs);
  const RewiredBatch together = rewire(make_context(), batch.view(), SwapOptions{});
  EXPECT_EQ(together.report.graphs_improved, 2);
  for (Index i = 0; i < 3; ++i) {
    EXPECT_TRUE(same_graph(batch.part(together, i),
                           rewire(make_context(), graphs[i].view(), SwapOptions{}).graph));
  }
}

}  // namespace
}  // namespace goku::test
