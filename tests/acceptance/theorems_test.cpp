// The paper's two theorems, on its own sampler.

#include <cmath>
#include <numeric>

#include "goku/goku.hpp"
#include "reference/dense.hpp"
#include "reference/rewire.hpp"
#include "reference/sparsify.hpp"
#include "sparsify/sample.hpp"
#include "tests/support/backend_test.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/graphs.hpp"
#include "tests/support/platform.hpp"
#include "tests/support/tools.hpp"

namespace goku::test {
namespace {

class Theorems : public cpu::BackendTest {
 protected:
  Graph draw(const reference::Network& network, const std::vector<double>& scores, Index count,
             Key seed) {
    return get(cpu::draw_until_distinct(backend, put(network), put(scores), count,
                                        {seed, Purpose::sparsify}));
  }
};

double energy_of(const Graph& graph, const std::vector<double>& x) {
  double total = 0;
  for (Index e = 0; e < graph.edges(); ++e)
    total += graph.weights[e] * square(x[graph.sources[e]] - x[graph.targets[e]]);
  return total;
}

// Theorem 4.1: κ²·ln 8/(2ε²) draws keep one xᵀLx within 1 ± ε with probability 3/4.
TEST_F(Theorems, UssKeepsAFixedQuadraticForm) {
  // Four layers of 40, fully joined in turn: f differs alike across all edges, so κ is small.
  TestGraph layers{160};
  for (Id pair = 0; pair < 120 * 40; ++pair)
    layers.add(pair / 40, (pair / 1600 + 1) * 40 + pair % 40);
  const reference::Network network = cpu::network_of(layers);
  const Graph graph = reference::write(network);
  const auto p = reference::uss_probabilities(network, 0);
  const auto x = random_values(layers.nodes, -1, 1, 3);
  const double energy = energy_of(graph, x);
  double kappa = 0;
  for (Index e = 0; e < graph.edges(); ++e) {
    kappa = std::max(kappa, graph.weights[e] * square(x[graph.sources[e]] - x[graph.targets[e]]) /
                                (p[e] * energy));
  }
  // Stopping at `count` distinct edges takes at least that many draws.
  const double epsilon = 0.3;
  const auto count = Index(std::ceil(square(kappa) * std::log(8.0) / (2 * square(epsilon))));
  ASSERT_LT(count, graph.edges() / 2);
  constexpr int kTrials = 200;
  int within = 0;
  double mean = 0;
  for (Key seed = 0; seed < kTrials; ++seed) {
    const double ratio = energy_of(draw(network, p, count, seed), x) / energy;
    within += std::abs(ratio - 1) <= epsilon ? 1 : 0;
    mean += ratio / kTrials;
  }
  EXPECT_GE(within, kTrials * 3 / 4);
  EXPECT_NEAR(mean, 1, 0.01);
}

// Theorem 4.2: O(n·log n/ε²) draws keep every xᵀLx within 1 ± ε. Here the constant is 3.
TEST_F(Theorems, IssKeepsEveryQuadraticForm) {
  const TestGraph graph = with_features(clique_chain({{150, 1}, {10, 50}, {140, 0.01}}), 4, 1);
  const reference::Network network = cpu::network_of(graph);
  const auto scores = reference::importances(network, reference::edge_resistances(network),
                                             reference::read_features(graph.view()));
  for (const double epsilon : {0.8, 0.55}) {
    const auto count = Index(3 * graph.nodes * std::log(graph.nodes) / square(epsilon));
    ASSERT_LT(count, graph.edges());
    for (Key seed = 0; seed < 5; ++seed) {
      const reference::Network sample = reference::read(draw(network, scores, count, seed).view());
      EXPECT_LE(reference::greatest_ratio(sample, network), 1 + epsilon);
      EXPECT_GE(1 / reference::greatest_ratio(network, sample), 1 - epsilon);
    }
  }
}

}  // namespace

}  // namespace goku::test
