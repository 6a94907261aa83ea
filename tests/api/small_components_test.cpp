// Eigenpairs of small components, by bisection or from dense matrices, against dense spectra.

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "goku/goku.hpp"
#include "tests/support/batches.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/graphs.hpp"
#include "tests/support/platform.hpp"
#include "tests/support/tools.hpp"

namespace goku::test {
namespace {

/// Copies of `arm`, each joined by its node 0 to one centre. The first copy's weights are scaled.
TestGraph arms_round_a_centre(const TestGraph& arm, Id copies, double first_scale = 1) {
  TestGraph graph{1 + copies * arm.nodes};
  for (Id copy = 0; copy < copies; ++copy) {
    const Id first = 1 + copy * arm.nodes;
    const double weight = copy == 0 ? first_scale : 1;
    graph.add(0, first, weight);
    for (Index e = 0; e < arm.edges(); ++e)
      graph.add(first + arm.sources[e], first + arm.targets[e], weight);
  }
  return graph;
}

/// One of the shapes whose factors have little fill. Most have repeated eigenvalues.
TestGraph sparse_shape(Key seed) {
  const Id size = 5 + Id(seed * 7 % Key(scaled(90, 20)));
  switch (seed % 7) {
    case 0:
      return random_tree(size, seed);
    case 1:
      return cycle(size);
    case 2:
      return star(size);
    case 3:
      return random_connected(size, size + size / 8, seed);
    case 4:
      return arms_round_a_centre(cycle(6), 2 + Id(seed % 4));
    case 5:
      return arms_round_a_centre(random_tree(2 + size / 6, seed), 3 + Id(seed % 3));
    default:
      return grid(2, size / 2 + 1);
  }
}

/// Checks the pairs against the reference's, and returns what the solver did.
SolverReport checked_against_dense(const TestGraph& graph, const FiedlerOptions& options) {
  const Eigenpairs found = fiedler(make_context(), graph.view(), options);
  const auto expected = fiedler(reference_context(), graph.view(), options).eigenvalues;
  EXPECT_EQ(found.eigenvalues.size(), expected.size());
  for (std::size_t k = 0; k < std::min(expected.size(), found.eigenvalues.size()); ++k)
    EXPECT_NEAR(found.eigenvalues[k], expected[k], options.tolerance * expected[k]) << k;
  if (!options.mass) {
    const double mean_degree =
        2 * std::reduce(graph.weights.begin(), graph.weights.end()) / graph.nodes;
    EXPECT_TRUE(are_eigenpairs(graph.view(), found, options.normalized,
                               options.tolerance * (options.normalized ? 1 : mean_degree)));
  }
  return found.solver;
}

TEST(SmallComponents, BisectionFindsTreesRingsStarsAndSymmetricMolecules) {
  const Index cases = scaled(420, 14);
  Index bisected = 0;
  for (Key seed = 0; seed < Key(cases); ++seed) {
    SCOPED_TRACE(seed);
    const TestGraph graph = shuffled(sparse_shape(seed), seed);
    const FiedlerOptions options{.count = std::array{1, 2, 3, 10, 40}[seed % 5],
                                 .normalized = seed / 7 % 2 == 1,
                                 .tolerance = 1e-8,
                                 .seed = seed};
    const SolverReport report = checked_against_dense(graph, options);
    bisected += report.path == SolverPath::factor && report.setups == 0 ? 1 : 0;
  }
  // The dense path would hide a bisection that always failed its checks.
  if (context_options().direct) {
    EXPECT_GE(bisected, cases * 9 / 10);
  }
}

TEST(SmallComponents, MissNoEigenvalueBesideOrInsideACluster) {
  for (Key seed = 0; seed < Key(scaled(260, 6)); ++seed) {
    SCOPED_TRACE(seed);
    const TestGraph arm = std::array{path(1), path(4), cycle(5), cycle(6)}[seed % 4];
    const double change = (seed % 3 == 0 ? 1 : -1) * std::pow(10.0, -1 - double(seed * 5 % 13));
    checked_against_dense(shuffled(arms_round_a_centre(arm, 4 + Id(seed % 3), 1 + change), seed),
                          {.count = std::array{1, 2, 3, 4, 9}[seed % 5],
                           .normalized = seed % 7 == 0,
                           .tolerance = 1e-10,
                           .seed = seed});
  }
}

TEST(SmallComponents, TakeWideWeightsAndMasses) {
  for (Key seed = 0; seed < Key(scaled(120, 6)); ++seed) {
    SCOPED_TRACE(seed);
    const TestGraph graph = weighted(sparse_shape(seed), std::array{3.0, 1e3, 1e6}[seed % 3], seed);
    const auto mass = random_values(graph.nodes, 0.1, 10, seed);
    FiedlerOptions options{.count = 1 + Index(seed % 5), .normalized = seed % 4 == 1};
    if (seed % 2 == 0) options.mass = mass.data();
    checked_against_dense(graph, options);
  }
}

TEST(SmallComponents, GoToDenseMatricesIfTheirFactorsFillIn) {
  // A torus has few enough edges to be tried, and runs out of room while it is eliminated.
  TestGraph torus = cycle(64);
  for (Id u = 0; u < 64; ++u) torus.add(u, (u + 8) % 64);
  for (const TestGraph& graph : {clique(12), barbell(9), torus})
    EXPECT_EQ(checked_against_dense(graph, {.count = 5}).path, SolverPath::dense);
}

// A path of n nodes has the normalised eigenvalues 1 − cos(kπ/(n − 1)), and a clique has n/(n − 1).
TEST(SmallComponents, KeepTheirOwnPairsAmongOthersOfManySizes) {
  constexpr Index kCount = 3;
  std::vector<TestGraph> parts;
  std::vector<double> expected;
  for (Id n = 2; n <= 14; ++n) {
    for (const bool is_path : {true, false}) {
      parts.push_back(is_path ? path(n) : clique(n));
      for (Index cell = 0; cell < n * kCount; ++cell) {
        const Index k = 1 + cell % kCount;
        const double of_path = 1 - std::cos(double(k) * std::numbers::pi / (n - 1));
        expected.push_back(k >= n ? 0 : is_path ? of_path : n / (n - 1.0));
      }
    }
  }
  const TestBatch batch(parts);
  auto found = laplacian_encoding(make_context(), batch.view(), kCount).eigenvalues.values;
  std::ranges::replace(found, kInfinity, 0);
  EXPECT_TRUE(near(found, expected, 1e-12));
  checked_against_dense(batch.all, {.count = 30});
}

TEST(SmallComponents, GiveTheSameEncodingWithoutItsEigenvalues) {
  const TestBatch batch({path(9), random_tree(12, 1)});
  for (const Context& context : {make_context(), reference_context()}) {
    const BatchEigenpairs lean = laplacian_encoding(context, batch.view(), 3, false);
    EXPECT_EQ(lean.vectors.values, laplacian_encoding(context, batch.view(), 3).vectors.values);
    EXPECT_EQ(lean.eigenvalues.rows, 0);
    EXPECT_TRUE(lean.eigenvalues.values.empty());
  }
}

}  // namespace
}  // namespace goku::test
