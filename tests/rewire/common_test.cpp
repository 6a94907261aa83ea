#include <algorithm>

#include "goku/goku.hpp"
#include "tests/support/batches.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/naive.hpp"
#include "tests/support/platform.hpp"
#include "tests/support/tools.hpp"

namespace goku::test {
namespace {

std::vector<MethodOptions> rival_methods() {
  return {FosrOptions{.steps = 3}, FosrOptions{.steps = 2, .converged = true},
          GtrOptions{.steps = 3},  GtrOptions{.steps = 1, .exact = false},
          LaserOptions{},          ExpanderOptions{},
          CompleteOptions{}};
}

Id diameter(const Graph& graph) {
  Id most = 0;
  for (Id source = 0; source < graph.nodes; ++source) {
    std::vector<Id> distance(graph.nodes, Id(graph.nodes));
    distance[source] = 0;
    for (Index i = 0; i < 10 * graph.edges(); ++i) {
      Id& a = distance[graph.sources[i % graph.edges()]];
      Id& b = distance[graph.targets[i % graph.edges()]];
      a = std::min(a, b + 1);
      b = std::min(b, a + 1);
    }
    most = std::max(most, std::ranges::max(distance));
  }
  return most;
}

TEST(Expander, GivesTheKnownAnswers) {
  const auto on = [](Id nodes) {
    return rewire(make_context(), path(nodes).view(), ExpanderOptions{}).graph;
  };
  for (const auto& [nodes, edges, across] :
       {std::tuple(6, 6, 3), {24, 48, 4}, {48, 96, 6}, {120, 240, 6}}) {
    EXPECT_EQ(on(nodes).edges(), edges);
    EXPECT_EQ(diameter(on(nodes)), across);
  }
  for (const auto& [nodes, edges] : {std::pair(10, 13), {34, 54}, {100, 174}})
    EXPECT_EQ(on(nodes).edges(), edges);
}

TEST(Complete, JoinsEveryPair) {
  const Rewired result = rewire(make_context(), karate().view(), CompleteOptions{});
  EXPECT_EQ(result.graph.edges(), 561);
  EXPECT_EQ(result.report.added, 483);
  EXPECT_EQ(adjacency_matrix(copy_of(result.graph.view())), adjacency_matrix(clique(34)));
}

TEST(RivalMethods, RefuseAnEnormousResultWithItsSize) {
  const Context context = make_context();
  EXPECT_TRUE(refuses([&] { rewire(context, TestGraph{20'000}.view(), CompleteOptions{}); },
                      "199990000 edges"));
  EXPECT_TRUE(
      refuses([&] { rewire(context, TestBatch({path(5), path(5)}).view(), CompleteOptions{19}); },
              "20 edges"));
  EXPECT_TRUE(refuses(
      [&] { rewire(context, star(100).view(), LaserOptions{.density = 1, .max_edges = 5049}); },
      "5050 edges"));
}

TEST(RivalMethods, RefuseWeightsThatTheyWouldIgnoreAndTheReferenceDevice) {
  for (const MethodOptions& options : rival_methods()) {
    EXPECT_TRUE(refuses<DeviceError>([&] { rewire(reference_context(), path(4).view(), options); },
                                     "does not run on the reference"));
    if (std::holds_alternative<ExpanderOptions>(options)) continue;
    EXPECT_TRUE(refuses([&] { rewire(make_context(), barbell(3, 2).view(), options); },
                        "only for unweighted"));
  }
  const TestBatch batch({path(3), barbell(3, 2)});
  EXPECT_TRUE(refuses([&] { rewire(make_context(), batch.view(), GtrOptions{}); }, "in graph 1,"));
}

TEST(RivalMethods, GiveEachGraphOfABatchItsOwnResultInGokusForm) {
  GOKU_REQUIRE_REPEATS();
  std::vector<TestGraph> graphs = {path(0), path(1), path(2), TestGraph{3}, small_random_graph(1)};
  for (Key seed = 2; seed < Key(scaled(12, 0)); ++seed) graphs.push_back(small_random_graph(seed));
  const TestBatch batch(graphs);
  for (const MethodOptions& options : rival_methods()) {
    SCOPED_TRACE(name(options));
    const RewiredBatch together = rewire(make_context(), batch.view(), options);
    std::vector<Id> types;
    std::vector<Id> steps;
    for (Index i = 0; i < std::ssize(graphs); ++i) {
      const Rewired alone = rewire(make_context(), graphs[i].view(), options);
      EXPECT_TRUE(same_graph(batch.part(together, i), alone.graph));
      const Square a = adjacency_matrix(graphs[i]);
      for (Index e = 0; e < alone.graph.edges(); ++e) {
        const bool is_new = a[alone.graph.sources[e]][alone.graph.targets[e]] == 0;
        EXPECT_EQ(std::tuple(alone.graph.origins[e] < 0, alone.types[e] > 0, alone.steps[e] > 0,
                             alone.graph.weights[e]),
                  std::tuple(is_new, is_new, is_new, 1.0));
      }
      types.insert(types.end(), alone.types.begin(), alone.types.end());
      steps.insert(steps.end(), alone.steps.begin(), alone.steps.end());
    }
    EXPECT_EQ(together.types, types);
    EXPECT_EQ(together.steps, steps);
  }
}

TEST(RivalMethods, TakeTheirOwnPartOfAnArrayInABatch) {
  const TestBatch batch({cycle(5), cycle(9)});
  const auto start = random_values(14, -1, 1, 1);
  EXPECT_TRUE(same_graph(
      batch.part(
          rewire(make_context(), batch.view(), FosrOptions{.steps = 2, .start = start.data()}), 1),
      rewire(make_context(), cycle(9).view(), FosrOptions{.steps = 2, .start = start.data() + 5})
          .graph));
}

TEST(RivalMethods, KeepTheirTablesWithinTheMemoryLimit) {
  const TestGraph graph = star(400);
  ContextOptions options = context_options();
  options.memory_limit = 1'000'000;
  for (const MethodOptions& method : {MethodOptions(GtrOptions{}), MethodOptions(LaserOptions{})}) {
    EXPECT_TRUE(refuses<DeviceError>([&] { rewire(Context(options), graph.view(), method); },
                                     "the memory limit is 1000000"));
  }
}

}  // namespace
}  // namespace goku::test
