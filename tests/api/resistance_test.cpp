#include <cmath>

#include "goku/goku.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/graphs.hpp"
#include "tests/support/platform.hpp"
#include "tests/support/tools.hpp"

namespace goku::test {
namespace {

TEST(Resistance, ExactValuesAgreeWithTheReference) {
  for (const auto& [name, graph] : awkward_graphs()) {
    SCOPED_TRACE(name);
    if (is_slow() && graph.edges() > 100) continue;
    const Resistances found = effective_resistance(make_context(), graph.view(), {.error = 0});
    const Resistances expected = effective_resistance(reference_context(), graph.view());
    EXPECT_TRUE(same_graph(found.graph, expected.graph));
    EXPECT_TRUE(near(found.values, expected.values, 1e-9));
    EXPECT_EQ(found.projections, 0);
    const TotalResistance total = total_resistance(make_context(), graph.view(), {.error = 0});
    EXPECT_TRUE(total.exact);
    EXPECT_TRUE(near(total.value, reference::total_resistance(graph.view()), 1e-9));
  }
}

TEST(Resistance, PairsAgreeWithTheReferenceOnRandomGraphs) {
  for (Key seed = 0; seed < Key(scaled(60, 1)); ++seed) {
    SCOPED_TRACE(seed);
    const Id n = 12 + 5 * Id(seed);
    const TestGraph graph =
        weighted(side_by_side({random_scattered(n, n * Index(3 + seed % 6) / 4, seed), clique(5),
                               clique(6)}),
                 std::pow(10, seed % 5), seed);
    const PairsView pairs{graph.edges(), graph.sources.data(), graph.targets.data()};
    EXPECT_TRUE(near(LaplacianSolver(make_context(), graph.view()).resistances(pairs),
                     reference::effective_resistance(graph.view()), 1e-9));
  }
}

TEST(Resistance, ExactValuesNeedNoDenseInverse) {
  // On a cycle, R = r·(total − r)/total for each edge's own r = 1/w.
  const TestGraph graph = weighted(cycle(scaled(500, 20)), 1e9, 1);
  const Resistances found = effective_resistance(make_context(), graph.view(), {.error = 0});
  double total = 0;
  for (const double w : graph.weights) total += 1 / w;
  std::vector<double> expected;
  for (const double w : found.graph.weights) expected.push_back((1 - 1 / w / total) / w);
  EXPECT_TRUE(near(found.values, expected, 1e-9));
}

TEST(Resistance, MeetsAndReportsTheErrorAskedFor) {
  const Id side = scaled(36, 14);
  for (const double spread : {1.0, 1e6}) {
    const TestGraph graph = weighted(grid(side, side), spread, 2);
    const auto expected = effective_resistance(reference_context(), graph.view()).values;
    for (const double error : is_slow() ? std::vector{0.15} : std::vector{0.15, 0.05, 0.02}) {
      const Resistances found =
          effective_resistance(make_context(iterative_options()), graph.view(), {.error = error});
      const double actual = rms_relative_error(found.values, expected);
      EXPECT_GT(found.projections, 0);
      EXPECT_LE(actual, error);
      EXPECT_TRUE(near(found.estimated_error, actual, 0.25));
      double worst = 0;
      for (std::size_t e = 0; e < expected.size(); ++e) {
        worst = std::max(worst, std::abs(found.values[e] / expected[e] - 1));
      }
      EXPECT_TRUE(near(found.estimated_worst_error, worst, 0.6));
    }
  }
}

TEST(Resistance, IsExactWhereASketchWouldCostMore) {
  const TestGraph graph = grid(11, 10);
  const Resistances found = effective_resistance(make_context(), graph.view(), {.error = 1e-6});
  EXPECT_TRUE(
      near(found.values, effective_resistance(reference_context(), graph.view()).values, 1e-9));
  EXPECT_EQ(found.estimated_error, 0);
}

TEST(Resistance, TotalIsWithinItsStandardError) {
  const Id n = scaled(700, 280);
  const TestGraph graph = side_by_side({random_connected(n, Index{4} * n, 1), path(1), cycle(5)});
  const double expected = reference::total_resistance(graph.view());
  const double error = is_slow() ? 0.2 : 0.03;
  const TotalResistance found =
      total_resistance(make_context(iterative_options()), graph.view(), {.error = error});
  EXPECT_FALSE(found.exact);
  EXPECT_LE(found.standard_error, error * found.value);
  EXPECT_LE(std::abs(found.value - expected), 4 * found.standard_error);
}

// A path's total is (n³ − n)/6 and a cycle's half of that. Probes know neither to better than 20%.
TEST(Resistance, TotalIsExactOnLongChains) {
  const Id n = scaled(3000, 300);
  const TestGraph graph = side_by_side({cycle(n), path(1), cycle(5)});
  for (const double error : {0.0, 0.2}) {
    const TotalResistance found = total_resistance(make_context(), graph.view(), {.error = error});
    EXPECT_TRUE(found.exact);
    EXPECT_TRUE(near(found.value, (std::pow(n, 3) - n) / 12 + 10, 1e-9));
  }
  const RewireReport report = rewire(make_context(), path(300).view(), {.seed = 6}).report;
  const ResistanceChange change = report.total_resistance.value_or(ResistanceChange{});
  EXPECT_TRUE(near(change.before, 4'499'950, 1e-9));
  EXPECT_EQ(change.standard_error_before, 0);
}

// A clique with a cycle, or a grid, through one of its nodes.
TEST(Resistance, ManyEasyEdgesDoNotHideAHardBlock) {
  const Id size = scaled(200, 24);
  for (const TestGraph& hard : {cycle(scaled(3000, 200)), grid(scaled(30, 9), scaled(30, 9))}) {
    TestGraph graph = clique(size);
    const Index easy = graph.edges();
    graph.nodes += hard.nodes - 1;
    for (Index e = 0; e < hard.edges(); ++e) {
      graph.add(hard.sources[e] + size - 1, hard.targets[e] + size - 1);
    }
    const double error = is_slow() ? 0.15 : 0.05;
    const Resistances found = effective_resistance(make_context(), graph.view(), {.error = error});
    const std::vector<double> on_hard(found.values.begin() + easy, found.values.end());
    const std::vector<double> expected =
        hard.edges() == hard.nodes ? std::vector(hard.edges(), 1 - 1.0 / hard.nodes)
                                   : effective_resistance(reference_context(), hard.view()).values;
    EXPECT_LE(rms_relative_error(on_hard, expected), error);
    EXPECT_LE(rms_relative_error(std::vector(found.values.begin(), found.values.begin() + easy),
                                 std::vector(easy, 2.0 / size)),
              error);
  }
}

TEST(Resistance, OfPairsIsExactUnlessASketchIsCheaper) {
  const TestGraph graph = cycle(scaled(50'000, 300));
  const auto n = double(graph.nodes);
  const PairList two({{0, 100}, {7, 8}});
  const PairResistances few = pair_resistances(make_context(), graph.view(), two.view(), {0.005});
  EXPECT_TRUE(few.exact);
  EXPECT_TRUE(near(few.values, {100 * (n - 100) / n, (n - 1) / n}, 1e-9));

  const TestGraph dense = random_connected(60, 300, 1);
  const PairsView all{dense.edges(), dense.sources.data(), dense.targets.data()};
  const PairResistances many = pair_resistances(make_context(), dense.view(), all, {0.2});
  EXPECT_FALSE(many.exact);
  EXPECT_LE(rms_relative_error(many.values, reference::effective_resistance(dense.view())), 0.2);
}

TEST(Resistance, SketchAnswersForAnyPair) {
  const Id n = scaled(400, 40);
  const double error = is_slow() ? 0.25 : 0.05;
  for (const double spread : {10.0, 1e6}) {
    const TestGraph graph =
        side_by_side({weighted(random_connected(n, Index{2} * n, 3), spread, 4), path(2), path(1)});
    std::vector<std::pair<Id, Id>> pairs(n - 1);
    for (Id u = 1; u < n; ++u)
      pairs[u - 1] = {u, u % 2 == 0 ? u / 3 : graph.sources[u] == u ? 0 : graph.sources[u]};
    const PairList list(pairs);
    const ResistanceSketch sketch(make_context(), graph.view(), {.error = error});
    const auto expected =
        LaplacianSolver(reference_context(), graph.view()).resistances(list.view());
    EXPECT_LE(rms_relative_error(sketch.resistances(list.view()), expected), error);
    const PairList special({{n + 1, n}, {0, n}, {3, 3}, {n + 2, 0}, {n + 2, n + 2}});
    EXPECT_TRUE(near(sketch.resistances(special.view()), {1, kInfinity, 0, kInfinity, 0}, 0));
  }
}

// A ring of cliques whose links differ by up to 1e90, as a Gaussian kernel's can. Within a clique
// of 5 with so little around it, R is 0.4.
TEST(Resistance, IsRightOrRefusesWhereManyCutsAreFaint) {
  for (Key seed = 0; seed < Key(scaled(12, 1)); ++seed) {
    TestGraph graph = side_by_side(std::vector(scaled(30, 3), clique(5)));
    const Index inner = graph.edges();
    for (Id k = 0;
         const double exponent : random_values(graph.nodes / 5, 12, 13 + 7 * double(seed), seed)) {
      graph.add(5 * k + 4, (5 * k + 5) % graph.nodes, std::pow(10, -exponent));
      ++k;
    }
    for (const double error : {0.0, 0.05}) {
      try {
        const Resistances found =
            effective_resistance(make_context(), graph.view(), {.error = error});
        std::vector<double> within;
        for (Index e = 0; e < graph.edges(); ++e) {
          if (found.graph.origins[e] < inner) within.push_back(found.values[e]);
        }
        EXPECT_LE(rms_relative_error(within, std::vector(inner, 0.4)), error + 1e-9) << seed;
      } catch (const ConvergenceError&) {
        EXPECT_GT(seed, 0U) << "links of 1e-13 are within the limits";
      }
    }
  }
}

TEST(Resistance, SketchRefusesWhereItWouldLoseItsDigits) {
  EXPECT_TRUE(refuses<ConvergenceError>(
      [] { ResistanceSketch(make_context(), barbell(5, 1e-40).view(), {.error = 0.4}); },
      "weights"));
}

TEST(Resistance, RefusesBadOptions) {
  const TestGraph graph = path(3);
  EXPECT_TRUE(refuses([&] { effective_resistance(make_context(), graph.view(), {.error = NAN}); },
                      "error"));
  EXPECT_TRUE(
      refuses([&] { total_resistance(make_context(), graph.view(), {.error = -1}); }, "error"));
  EXPECT_TRUE(
      refuses([&] { ResistanceSketch(make_context(), graph.view(), {.error = 0}); }, "error"));
}

}  // namespace

}  // namespace goku::test
