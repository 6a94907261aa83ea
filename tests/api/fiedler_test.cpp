#include <cmath>
#include <numeric>

#include "goku/goku.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/graphs.hpp"
#include "tests/support/platform.hpp"
#include "tests/support/tools.hpp"

namespace goku::test {
namespace {

void expect_reference_pairs(const TestGraph& graph, const FiedlerOptions& options) {
  const Eigenpairs found = fiedler(make_context(), graph.view(), options);
  const Eigenpairs expected = fiedler(reference_context(), graph.view(), options);
  EXPECT_TRUE(near(found.eigenvalues, expected.eigenvalues, options.tolerance));
  EXPECT_TRUE(near(found.eigenvalue, expected.eigenvalue, options.tolerance));
  EXPECT_TRUE(near(found.component_eigenvalues, expected.component_eigenvalues, options.tolerance));
  EXPECT_EQ(found.component_sizes, expected.component_sizes);
  const double mean_degree =
      2 * std::accumulate(graph.weights.begin(), graph.weights.end(), 0.5) / (graph.nodes + 1);
  // A locked pair's residual passes on to the later ones.
  const double residual =
      3 * options.tolerance * (options.normalized ? 1 : std::max(1.0, mean_degree));
  EXPECT_TRUE(are_eigenpairs(graph.view(), found, options.normalized, residual));
  EXPECT_TRUE(are_eigenpairs(graph.view(), expected, options.normalized, residual));
}

TEST(Fiedler, AgreesWithTheReferenceOnAwkwardGraphs) {
  for (int turn = 0; const auto& [name, graph] : awkward_graphs()) {
    SCOPED_TRACE(name);
    for (int variant = 0; variant < scaled(4, 1); ++variant) {
      const int kind = variant + turn;
      expect_reference_pairs(
          graph, {.count = kind % 4 < 2 || is_slow() ? 1 : 7, .normalized = kind % 2 == 1});
    }
    ++turn;
  }
}

TEST(Fiedler, FindsEveryCopyAcrossBlocks) {
  // Every eigenvalue of a cycle is double, and a star has one of multiplicity n − 2.
  expect_reference_pairs(cycle(scaled(400, 90)), {.count = scaled(40, 13)});
  if (!is_slow()) {
    expect_reference_pairs(star(300), {.count = 30});
    expect_reference_pairs(grid(20, 20), {.count = 50, .normalized = true});
    expect_reference_pairs(grid(12, 12), {.count = 143});
  }
}

TEST(Fiedler, FindsManyPairsOfAPathInAboutAStepEach) {
  if (context_options().device != Device::cpu || !context_options().direct)
    GTEST_SKIP() << "it needs a factor";
  const Id n = scaled(5000, 600);
  const Eigenpairs pairs = fiedler(make_context(), path(n).view(), {.count = 40});
  std::vector<double> expected;
  for (int k = 1; k <= 40; ++k)
    expected.push_back(square(2 * std::sin(k * std::acos(-1.0) / (2 * n))));
  EXPECT_TRUE(near(pairs.eigenvalues, expected, 1e-6));
  EXPECT_TRUE(are_eigenpairs(path(n).view(), pairs, false, 2e-6));
  EXPECT_LE(pairs.iterations, 40);
}

TEST(Fiedler, ReachesAPairFarAboveACluster) {
  // The cliques move as masses of 10 on a star of faint springs.
  TestGraph graph = side_by_side(std::vector(scaled(10, 4), clique(10)));
  const Id count = graph.nodes / 10;
  for (Id k = 1; k < count; ++k) graph.add(0, 10 * k, 1e-12);
  std::vector expected(count, 1e-13);
  expected[count - 2] *= count;
  expected.back() = 10;
  for (Key seed = 0; seed < Key(scaled(80, 2)); ++seed) {
    const Eigenpairs pairs =
        fiedler(make_context(), graph.view(), {.count = count, .tolerance = 1e-8, .seed = seed});
    EXPECT_TRUE(near(pairs.eigenvalues, expected, 1e-8)) << seed;
    EXPECT_LE(pairs.iterations, 20) << seed;
  }
}

TEST(Fiedler, MergesThePairsOfLargeComponents) {
  const TestGraph graph =
      shuffled(side_by_side({path(70), path(3), cycle(90), path(1), path(66)}), 1);
  expect_reference_pairs(graph, {.count = scaled(9, 2)});
}

TEST(Fiedler, MeetsItsToleranceOnRandomGraphs) {
  for (Key seed = 0; seed < Key(scaled(30, 1)); ++seed) {
    SCOPED_TRACE(seed);
    const Id n = 70 + 9 * Id(seed);
    const TestGraph graph =
        weighted(random_connected(n, n + n * Index(seed % 5), seed), std::pow(10, seed % 4), seed);
    expect_reference_pairs(
        graph,
        {.normalized = seed % 3 == 0, .tolerance = seed % 2 == 0 ? 1e-6 : 1e-9, .seed = seed});
  }
}

TEST(Fiedler, GivesTheReferencesVectorWhereItIsUnique) {
  const TestGraph graph = shuffled(grid(13, 6), 2);
  const auto expected = fiedler(reference_context(), graph.view()).vectors.values;
  EXPECT_TRUE(
      near(fiedler(make_context(), graph.view(), {.seed = 9}).vectors.values, expected, 0, 1e-5));
}

TEST(Fiedler, SeparatesTinyEigenvaluesFromEachOther) {
  // The cliques move as three masses of 6 on two springs, one far weaker than the other.
  TestGraph graph = side_by_side({clique(6), clique(6), clique(6)});
  graph.add(5, 6, 1e-9).add(11, 12, 1e-16);
  const Eigenpairs pairs = fiedler(make_context(), graph.view(), {.count = scaled(17, 2)});
  std::vector<double> expected(pairs.eigenvalues.size(), 6);
  expected[0] = 1e-16 * (1.0 / 12 + 1.0 / 6);
  expected[1] = 1e-9 / 3;
  EXPECT_TRUE(near(pairs.eigenvalues, expected, 1e-6));
}

// The spectrum of a Laplacian sums to its trace, and its reciprocals to the total resistance over
// n, which on a tree is Σ (nodes on one side)·(nodes on the other)/w.
TEST(Fiedler, StaysClearOfTheConstantsAndOfItselfOnWideWeights) {
  for (Key seed = 0; seed < Key(scaled(150, 1)); ++seed) {
    SCOPED_TRACE(seed);
    const Id n = scaled(14, 7) + Id(seed % 29);
    const TestGraph graph = weighted(path(n), 1e9, seed);
    double trace = 0;
    double total = 0;
    for (Id e = 0; e + 1 < n; ++e) {
      trace += 2 * graph.weights[e];
      total += (e + 1.0) * (n - e - 1) / graph.weights[e];
    }
    const Eigenpairs pairs = fiedler(make_context(), graph.view(), {.count = n, .seed = seed});
    for (const double value : pairs.eigenvalues) total -= n / value;
    EXPECT_TRUE(near(std::accumulate(pairs.eigenvalues.begin(), pairs.eigenvalues.end(), 0.0),
                     trace, 1e-6));
    EXPECT_LE(std::abs(total), 2e-6 * n / pairs.eigenvalues[0]);
    EXPECT_TRUE(are_eigenpairs(graph.view(), pairs, false, 5e-6 * trace / n));

    const TestGraph lollipop =
        weighted(side_by_side({clique(n / 2), path(n)}).add(0, n / 2), 1e9, seed);
    const Eigenpairs some =
        fiedler(make_context(), lollipop.view(), {.count = scaled(13, 3), .normalized = true});
    EXPECT_TRUE(are_eigenpairs(lollipop.view(), some, true, 5e-6));
    EXPECT_TRUE(near(some.eigenvalues[0],
                     fiedler(make_context(), lollipop.view(), {.normalized = true}).eigenvalues[0],
                     2e-6));
  }
}

TEST(Fiedler, RefusesBadOptions) {
  const auto with = [](const FiedlerOptions& options) {
    return [=] { fiedler(make_context(), path(3).view(), options); };
  };
  EXPECT_TRUE(refuses(with({.count = 0}), "count"));
  EXPECT_TRUE(refuses(with({.count = 1025}), "count"));
  EXPECT_TRUE(refuses(with({.tolerance = NAN}), "tolerance"));
}

}  // namespace

}  // namespace goku::test
