// New edges must not make new hubs, though the Fiedler vector sits on a few nodes.

#include <cmath>

#include "goku/goku.hpp"
#include "tests/support/batches.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/platform.hpp"
#include "tests/support/promises.hpp"
#include "tests/support/tools.hpp"

namespace goku::test {
namespace {

/// A good expander with a tail of two nodes, which hold nearly all of the Fiedler vector.
TestGraph expander_with_a_tail(Id nodes, Key seed) {
  TestGraph graph = random_connected(nodes, Index{8} * nodes, seed);
  graph.nodes += 2;
  return graph.add(0, nodes).add(nodes, nodes + 1);
}

TEST(Spread, NoNodeGainsMoreThanItsCap) {
  for (Key seed = 0; seed < Key(scaled(4, 1)); ++seed) {
    const TestGraph graph = expander_with_a_tail(scaled(100 + 150 * Id(seed), 40), seed);
    for (const Context& context : {make_context(), reference_context()}) {
      for (const Method method : {Method::goku, Method::goku_densify}) {
        for (const Guide guide : {Guide::fiedler, Guide::resistance}) {
          const Rewired out =
              rewire(context, graph.view(),
                     {.method = method, .seed = seed, .verify = false, .guide = guide});
          EXPECT_GT(out.report.added, 8);
          // The tail is full after 8, and the other nodes take the rest of α.
          if (method == Method::goku_densify) {
            EXPECT_EQ(out.report.added,
                      std::lround((guide == Guide::fiedler ? 0.05 : 0.04) * double(graph.edges())));
          }
          EXPECT_TRUE(is_spread(graph.view(), out.graph.view(), out.report.largest_degree_gain));
        }
      }
    }
  }
}

TEST(Spread, HoldsInABatch) {
  const TestBatch batch({expander_with_a_tail(30, 1), star(9), expander_with_a_tail(45, 2),
                         expander_with_a_tail(scaled(300, 20), 3)});
  for (const Method method : {Method::goku, Method::goku_densify}) {
    const RewiredBatch out = rewire(make_context(), batch.view(), {.method = method});
    EXPECT_GT(out.report.added, 20);
    EXPECT_TRUE(is_spread(batch.view().graph, out.graph.view(), out.report.largest_degree_gain));
  }
}

// 150 edges on a path of 40 are 7.5 ends for each node, so the cap of 4 has to rise to 8 or so.
TEST(Spread, ALargerAlphaRaisesTheCapOnlyAsFarAsItMust) {
  const TestGraph graph = path(40);
  const RewireOptions options{.method = Method::goku_densify, .alpha = 150, .verify = false};
  const RewireReport alone = rewire(make_context(), graph.view(), options).report;
  const BatchReport batch = rewire(make_context(), TestBatch({graph}).view(), options).report;
  EXPECT_EQ(alone.added, 150);
  EXPECT_EQ(batch.added, 150);
  for (const Index gain : {alone.largest_degree_gain, batch.largest_degree_gain}) {
    EXPECT_TRUE(gain == 8 || gain == 9) << gain;
  }
}

TEST(Spread, ThePapersMethodStaysLiteral) {
  const TestGraph graph = expander_with_a_tail(scaled(200, 40), 0);
  const Rewired out =
      rewire(make_context(), graph.view(), {.method = Method::goku_paper, .verify = false});
  EXPECT_GT(out.report.largest_degree_gain, 4);
  EXPECT_FALSE(is_spread(graph.view(), out.graph.view(), out.report.largest_degree_gain));
}

}  // namespace
}  // namespace goku::test
