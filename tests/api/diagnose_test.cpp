#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

#include "goku/goku.hpp"
#include "tests/support/batches.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/naive.hpp"
#include "tests/support/platform.hpp"
#include "tests/support/tools.hpp"

namespace goku::test {
namespace {

TEST(Diagnose, FindsABarbellsBridgeBesideOtherComponents) {
  TestGraph graph = side_by_side({path(3), barbell(5)});
  graph.add(3, graph.nodes++, 1e-3);
  std::vector<Id> labels(graph.nodes);
  std::fill(labels.begin() + 8, labels.end(), 1);
  const Diagnosis found = diagnose(make_context(), graph.view(), {1, labels.data()});
  EXPECT_EQ(std::tuple(found.components, found.component_nodes, found.diameter, found.cut_nodes),
            std::tuple(2, 11, 4, 5));
  // The leaf's faint edge is no bottleneck, though the leaf is the worst connected.
  EXPECT_EQ(std::tuple(found.cut_sources, found.cut_targets),
            std::tuple(std::vector{8}, std::vector{7}));
  EXPECT_TRUE(near(found.conductance.value_or(NAN), 1.0 / 21, 1e-12));
  EXPECT_EQ(found.worst_nodes.at(0), 13);
  EXPECT_TRUE(near({found.share_within_layers, found.homophily.value_or(NAN)},
                   {22.0 / 55, 22.0 / 24}, 1e-12));
  EXPECT_TRUE(found.advice.starts_with(
      "Fewer than half of the pairs of nodes are within 1 hop in the largest component."));
}

TEST(Diagnose, NamesTheSideOfFewerNodesAndFindsNoCutInAStar) {
  TestGraph graph = side_by_side({clique(6), star(9)});
  graph.add(0, 6);
  const Diagnosis found = diagnose(make_context(), graph.view());
  EXPECT_EQ(std::tuple(found.cut_nodes, found.cut_sources), std::tuple(6, std::vector{0}));
  EXPECT_TRUE(near(found.conductance.value_or(NAN), 1 / (2.0 * double(graph.nodes) - 13), 1e-12));
  const Diagnosis none = diagnose(make_context(), star(6).view());
  EXPECT_FALSE(none.conductance);
  EXPECT_TRUE(none.cut_sources.empty());
}

TEST(Diagnose, HasTheClosedFormsOfAPathAndMarksWhatIsSampled) {
  for (const Id n : {100, 6000}) {
    const Diagnosis found = diagnose(make_context(), shuffled(path(n), 1).view());
    EXPECT_TRUE(near(found.spectral_gap, 1 - std::cos(std::numbers::pi / (n - 1)), 1e-4));
    EXPECT_EQ(std::tuple(found.diameter, found.diameter_at_most, found.share_exact),
              std::tuple(n - 1, n - 1, n == 100));
    EXPECT_TRUE(
        near(found.share_within_layers, (8.0 * n - 20) / n / (n - 1), n == 100 ? 1e-12 : 0.01));
    EXPECT_TRUE(near(found.conductance.value_or(NAN), 1.0 / (n - 1), 1e-12));
    // An end has L⁺_uu = (n − 1)(2n − 1)/(6n).
    EXPECT_TRUE(near(found.worst_resistances.at(0), (n - 1.0) * (2 * n - 1) / (6 * n),
                     n == 100 ? 1e-3 : 0.1));
    EXPECT_NE(found.advice.find("recommend"), std::string::npos);
  }
  const Diagnosis ring = diagnose(make_context(), cycle(5000).view());
  EXPECT_EQ(ring.diameter, 2500);
  EXPECT_GT(ring.diameter_at_most, 2500);
}

TEST(Diagnose, KeepsCheegersBoundsAndFindsTheDiameterOfRandomGraphs) {
  std::vector<TestGraph> graphs = {path(0), path(1), path(3)};
  for (Key seed = 0; seed < 20; ++seed)
    graphs.push_back(random_connected(30, 29 + Index(seed), seed));
  const BatchDiagnosis all = diagnose(make_context(), TestBatch(graphs).view());
  EXPECT_FALSE(all.graphs[0].conductance || all.graphs[1].conductance || all.graphs[2].conductance);
  for (std::size_t i = 3; i < graphs.size(); ++i) {
    Square hops = adjacency_matrix(graphs[i]);
    for (auto& row : hops) std::ranges::replace(row, 0, kInfinity);
    double diameter = 0;
    for (int k = 0; k < 30; ++k) {
      for (int cell = 0; cell < 900; ++cell) {
        double& own = hops[cell / 30][cell % 30];
        own = std::min(own, hops[cell / 30][k] + hops[k][cell % 30]);
        if (k == 29 && cell / 30 != cell % 30) diameter = std::max(diameter, own);
      }
    }
    const Diagnosis& found = all.graphs[i];
    EXPECT_EQ(std::tuple(found.diameter, found.diameter_at_most), std::tuple(diameter, diameter));
    EXPECT_GE(found.conductance.value_or(NAN), found.spectral_gap / 2);
    EXPECT_LE(found.conductance.value_or(NAN), std::sqrt(2 * found.spectral_gap));
  }
  EXPECT_TRUE(refuses<DeviceError>([] { diagnose(reference_context(), path(5).view()); },
                                   "only on the cpu"));
}

TEST(Diagnose, DoesNotCallNodesOutOfReachThatItsShareSaysAreWithin) {
  TestGraph graph = side_by_side({clique(scaled(500, 150)), path(40)});
  graph.add(0, graph.nodes - 40);
  const Diagnosis found = diagnose(make_context(), graph.view());
  EXPECT_GT(found.share_within_layers, 0.5);
  EXPECT_TRUE(found.advice.starts_with("Most pairs of nodes are within 4 hops."));
  EXPECT_TRUE(diagnose(make_context(), path(99).view()).advice.starts_with("Fewer than half"));
  EXPECT_TRUE(diagnose(make_context(), path(5).view()).advice.starts_with("All pairs"));
}

TEST(Diagnose, FindsTheFiveWorstNodesWithAndWithoutAFactor) {
  for (Key seed = 0; seed < Key(scaled(6, 1)); ++seed) {
    const Id n = scaled(700, 300);
    const TestGraph graph = weighted(random_connected(n, n + 150 * Index(seed + 1), seed), 5, seed);
    // L⁺_uu is u's mean resistance to all nodes, less the total resistance over n².
    std::vector<Id> sources(Index{n} * n);
    std::vector<Id> targets(sources.size());
    for (Id i = 0; i < n * n; ++i) sources[i] = i / n, targets[i] = i % n;
    const std::vector<double> all =
        pair_resistances(reference_context(), graph.view(),
                         {std::ssize(sources), sources.data(), targets.data()}, {.error = 0})
            .values;
    std::vector<double> diagonal(n, -std::accumulate(all.begin(), all.end(), 0.0) / 2 / n / n);
    for (Id i = 0; i < n * n; ++i) diagonal[i / n] += all[i] / n;
    std::vector<double> largest = diagonal;
    std::ranges::sort(largest, std::greater());
    for (const bool direct : {true, false}) {
      const Context context({.device = Device::cpu, .direct = direct});
      const Diagnosis found = diagnose(context, graph.view(), {.seed = seed});
      for (int k = 0; k < 5; ++k) {
        EXPECT_TRUE(near(diagonal[found.worst_nodes.at(k)], largest[k], 0.01));
        EXPECT_TRUE(near(found.worst_resistances.at(k), largest[k], 0.01));
      }
    }
  }
}

/// With the idleness α ≥ 1/n, an edge of the clique on n nodes has κ = (1 − α)·n/(n − 1).
TEST(Idleness, GivesTheCurvatureOfLinLuAndYau) {
  const auto first = [](const TestGraph& graph, double idleness) {
    return curvature(make_context(), graph.view(), {CurvatureKind::ollivier, idleness}).values[0];
  };
  EXPECT_TRUE(near({first(clique(6), 0.5), first(clique(70), 0.3), first(star(4), 0.5)},
                   {0.6, 0.7 * 70 / 69, 0.25}, 1e-12));
  EXPECT_TRUE(
      refuses([] { curvature(make_context(), path(3).view(), {.idleness = 0.5}); }, "no idleness"));
}

TEST(DiagnosedHomophily, LeavesOutTheEdgesOfUnlabelledNodes) {
  const std::vector<Id> labels = {-1, -1, -1, 0, 1};
  const Context context({.device = Device::cpu});
  EXPECT_EQ(diagnose(context, path(5).view(), {.labels = labels.data()}).homophily, 0.0);
  EXPECT_EQ(diagnose(context, path(4).view(), {.labels = labels.data()}).homophily, std::nullopt);
}

}  // namespace
}  // namespace goku::test
