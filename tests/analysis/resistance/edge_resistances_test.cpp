#include "analysis/resistance/edge_resistances.hpp"

#include "reference/dense.hpp"
#include "tests/support/backend_test.hpp"

namespace goku::GOKU_BACKEND {
namespace {

class EdgeResistance : public BackendTest {
 protected:
  static constexpr double kError = 0.1;

  auto estimate(const TestGraph& graph, double error = kError) {
    return edge_resistances(backend, put(network_of(graph)), error, {1, Purpose::sketch});
  }
  std::vector<double> values(const TestGraph& graph) { return get(estimate(graph).values); }
};

TEST_F(EdgeResistance, HasItsClosedFormOnSmallGraphs) {
  EXPECT_TRUE(near(values(petersen()), std::vector(15, 0.6), 1e-12));
  EXPECT_TRUE(near(values(clique(50)), std::vector(1225, 0.04), 1e-12));
  EXPECT_TRUE(near(values(cycle(33)), std::vector(33, 32.0 / 33), 1e-12));
  EXPECT_EQ(values(TestGraph{3}.add(0, 1, 2).add(1, 2, 4)), (std::vector{0.5, 0.25}));
}

TEST_F(EdgeResistance, IsExactAcrossAWeakBridge) {
  for (const double weight : {1e-10, 1e-15, 1e-100}) {
    std::vector expected(21, 0.4);
    expected[10] = 1 / weight;
    EXPECT_TRUE(near(values(barbell(5, weight)), expected, 1e-12)) << weight;
  }
}

TEST_F(EdgeResistance, IsExactAtAHub) {
  std::vector expected(10'001, 1.0);
  expected[0] = expected[1] = expected[10'000] = 2.0 / 3;
  EXPECT_TRUE(near(values(star(10'000).add(1, 2)), expected, 1e-12));
}

TEST_F(EdgeResistance, IsWithinTheErrorAtAHubOfTriangles) {
  TestGraph windmill = star(scaled(10'000, 300));
  for (Id u = 1; u < windmill.nodes; u += 2) windmill.add(u, u + 1);
  EXPECT_LE(rms_relative_error(values(windmill), std::vector(windmill.edges(), 2.0 / 3)), kError);
}

TEST_F(EdgeResistance, IsWithinTheErrorOfTheReference) {
  auto graphs = awkward_graphs();
  graphs.push_back({"mesh", grid(scaled(30, 9), scaled(31, 12))});
  if (!is_slow()) {
    graphs.push_back({"wide weights", weighted(grid(25, 25), 1e8, 1)});
    graphs.push_back({"long cycle", weighted(cycle(700), 10, 2)});
    graphs.push_back({"two parts", side_by_side({grid(20, 20), random_connected(300, 900, 3)})});
  }
  for (const auto& [name, graph] : graphs) {
    EXPECT_LE(rms_relative_error(values(graph), reference::edge_resistances(network_of(graph))),
              kError)
        << name;
  }
}

TEST_F(EdgeResistance, KnowsItsErrorAndMeetsATighterOne) {
  const TestGraph graph = random_connected(scaled(600, 110), scaled(2400, 500), 1);
  const double asked = is_slow() ? 0.02 : 0.01;
  backend = make_backend(iterative_options());
  const auto found = estimate(graph, asked);
  const double error =
      rms_relative_error(get(found.values), reference::edge_resistances(network_of(graph)));
  EXPECT_GT(found.columns, 16);
  EXPECT_LE(error, asked);
  EXPECT_TRUE(near(estimate_errors(backend, found).rms, error, 0.25));
}

}  // namespace
}  // namespace goku::GOKU_BACKEND
