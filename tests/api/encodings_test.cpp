#include <algorithm>
#include <cmath>
#include <numbers>

#include "goku/goku.hpp"
#include "tests/support/batches.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/platform.hpp"
#include "tests/support/tools.hpp"

namespace goku::test {
namespace {

std::vector<double> returns_of(const Context& context, const TestGraph& graph,
                               const RandomWalkOptions& options,
                               std::optional<Duplicates> duplicates = std::nullopt) {
  const TestBatch batch({graph});
  BatchView view = batch.view();
  view.graph.duplicates = duplicates;
  return random_walk_encoding(context, view, options).values.values;
}

/// On a long ring a walk is back after 2j steps with probability C(2j, j)/4^j. On a clique of n it
/// is back after k with (1 + (n − 1)·(−1/(n − 1))^k)/n.
TEST(Walks, HaveTheirClosedForms) {
  const TestBatch batch({cycle(19), path(1), path(0), clique(4)});
  std::vector<double> expected;
  for (int u = 0; u < 19; ++u) expected.insert(expected.end(), {0, 0.5, 0, 0.375, 0});
  expected.insert(expected.end(), 5, 0.0);
  for (int cell = 0; cell < 20; ++cell)
    expected.push_back((1 + 3 * std::pow(-1.0 / 3, cell % 5 + 1)) / 4);
  for (const Context& context : {make_context(), reference_context()}) {
    const auto found = random_walk_encoding(context, batch.view(), {.walk_length = 5});
    EXPECT_TRUE(found.exact);
    EXPECT_TRUE(near(found.values.values, expected, 0, 1e-14));
    EXPECT_TRUE(random_walk_encoding(context, TestBatch({}).view()).values.values.empty());
  }
}

TEST(Walks, AgreeWithTheReferenceOnWeightsAndLoops) {
  TestGraph graph = side_by_side({weighted(random_scattered(30, 28, 1), 1e6, 1),
                                  weighted(random_tree(scaled(200, 25), 2), 5, 2), path(1)});
  graph.add(3, 3, 2.5).add(40, 40, 0).add(Id(graph.nodes - 1), Id(graph.nodes - 1), 7);
  for (const Index length : {1, 6, 7}) {
    EXPECT_TRUE(near(returns_of(make_context(), graph, {.walk_length = length}),
                     returns_of(reference_context(), graph, {.walk_length = length}), 1e-12));
  }
}

/// The hub's ball is too large for the first workspace, and those of the path's nodes are not.
TEST(Walks, TakeMoreRoomWhereTheyNeedIt) {
  const TestGraph graph = side_by_side({star(520), path(40)});
  const auto found = returns_of(make_context(), graph, {.walk_length = 2});
  std::vector<double> expected = {0, 1};
  for (int leaf = 0; leaf < 520; ++leaf) expected.insert(expected.end(), {0, 1.0 / 520});
  for (int u = 0; u < 40; ++u) expected.insert(expected.end(), {0, u == 1 || u == 38 ? 0.75 : 0.5});
  EXPECT_TRUE(near(found, expected, 1e-12));
}

TEST(Walks, AreEstimatedToTheStatedError) {
  TestGraph graph = weighted(random_connected(scaled(3000, 300), scaled(15000, 1500), 1), 5, 1);
  graph.add(0, 0, 3);
  const TestBatch batch({graph});
  const double error = is_slow() ? 0.36 : 0.1;
  const RandomWalkOptions options{.walk_length = 6, .error = error};
  const auto found = random_walk_encoding(make_context(), batch.view(), options);
  ASSERT_FALSE(found.exact);
  const auto exact = returns_of(Context({.device = Device::cpu}), graph, {.walk_length = 6});
  EXPECT_TRUE(near(found.values.values[0], exact[0], 1e-12));
  for (Index k = 2; k <= 6; ++k) {
    double squares = 0;
    for (Index cell = k - 1; cell < std::ssize(exact); cell += 6) {
      const double scale = k % 2 == 0 ? exact[cell] : std::sqrt(exact[cell - 1] * exact[cell + 1]);
      squares += square((found.values.values[cell] - exact[cell]) / scale);
    }
    EXPECT_LE(std::sqrt(squares / double(graph.nodes)), error) << k;
  }
}

TEST(Walks, RefuseQuadraticTimeAndNameTheCure) {
  if (is_slow()) GTEST_SKIP() << "the graph is too large";
  const TestGraph graph = random_connected(40'000, 200'000, 1);
  EXPECT_TRUE(refuses([&] { returns_of(make_context(), graph, {}); }, "error=0.05"));
}

TEST(Walks, RefuseArcsThatAreNotThoseOfAnUndirectedGraph) {
  const RandomWalkOptions arcs{.walk_length = 2, .both_directions = true};
  const TestGraph both = path(3).add(1, 0).add(2, 1);
  for (const Context& context : {make_context(), reference_context()}) {
    const auto rejects = [&](const TestGraph& graph, const char* words) {
      return refuses([&] { returns_of(context, graph, arcs); }, words);
    };
    EXPECT_TRUE(near(returns_of(context, both, arcs), {0, 0.5, 0, 1, 0, 0.5}, 1e-12));
    EXPECT_TRUE(rejects(path(3).add(1, 0), "from 1 to 2 but none back"));
    EXPECT_TRUE(rejects(path(2).add(1, 0, 3), "weighs 1 in one direction and 3"));
    EXPECT_TRUE(rejects(TestGraph(both).add(2, 2).add(2, 2), "from 2 to 2 is listed 2 times"));
    EXPECT_TRUE(rejects(TestGraph(both).add(1, 1, -1), "self-loop of node 1"));
    // The edge then weighs 2, and so does the loop of node 0.
    const TestGraph twice = path(2).add(0, 1).add(1, 0).add(1, 0).add(0, 0).add(0, 0);
    EXPECT_TRUE(
        near(returns_of(context, twice, arcs, Duplicates::sum), {0.5, 0.75, 0, 0.5}, 1e-12));
    EXPECT_TRUE(refuses([&] { returns_of(context, both, {.walk_length = 0}); }, "walk_length"));
    EXPECT_TRUE(refuses([&] { returns_of(context, both, {.error = 1e-9}); }, "error"));
  }
}

/// A path of three has the eigenvalues 0, 1 and 3, or 0, 1 and 2 once normalised.
TEST(LaplacianEncoding, TakesEitherLaplacianWithItsNullVector) {
  const TestBatch batch({path(3), path(1)});
  const double none = kInfinity;
  const double a = std::numbers::inv_sqrt3;
  const double r = std::numbers::sqrt2 / 2;
  const double s = a * r;
  for (const Context& context : {make_context(), reference_context()}) {
    const auto plain = laplacian_encoding(context, batch.view(),
                                          {.count = 3, .normalized = false, .null_vector = true});
    EXPECT_TRUE(near(plain.eigenvalues.values, {0, 1, 3, 0, 1, 3, 0, 1, 3, 0, none, none}, 1e-12));
    EXPECT_TRUE(near(plain.vectors.values, {a, r, s, a, 0, -2 * s, a, -r, s, 1, 0, 0}, 0, 1e-12));
    const auto first = laplacian_encoding(context, batch.view(),
                                          {.count = 1, .null_vector = true, .eigenvalues = false});
    EXPECT_TRUE(near(first.vectors.values, {0.5, r, 0.5, 1}, 1e-12));
    EXPECT_EQ(first.eigenvalues.rows, 0);
  }
}

}  // namespace
}  // namespace goku::test
