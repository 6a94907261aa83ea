// A solver that is given new weights on the same edges.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>

#include "goku/goku.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/graphs.hpp"
#include "tests/support/platform.hpp"
#include "tests/support/tools.hpp"

namespace goku::test {
namespace {

void expect_afresh(const SolverReport& report, const std::string& reason) {
  EXPECT_EQ(report.setups, 1);
  EXPECT_NE(report.fallback.find(reason), std::string::npos) << report.fallback;
}

/// Expects the solver to solve with `graph`, by the reference's product, and returns its steps.
int expect_solver_of(const LaplacianSolver& solver, const TestGraph& graph, Index columns = 1) {
  const Matrix b = balanced_columns(graph.view(), columns, 1);
  const Solution found = solver.solve(b.view(), {.tolerance = 1e-7});
  EXPECT_LE(true_residual(graph.view(), b, found.x), 1.001e-7);
  EXPECT_EQ(found.solver.fallback, "");
  return found.iterations;
}

struct GraphOfPath {
  SolverPath path;
  TestGraph graph;
};

/// The first of each iterative path has nodes to eliminate, and the second has none.
std::vector<GraphOfPath> graphs_of_iterative_paths() {
  const Id side = scaled(40, 14);
  TestGraph closed = grid(side, side);
  for (Id i = 0; i < side; ++i)
    closed.add(i, i + side * (side - 1)).add(i * side, i * side + side - 1);
  return {{SolverPath::elimination, side_by_side({random_tree(60, 1), cycle(20), grid(3, 9)})},
          {SolverPath::dense, side_by_side({clique(9), karate()})},
          {SolverPath::jacobi, random_connected(120, 420, 1)},
          {SolverPath::jacobi, random_connected(100, 900, 1)},
          {SolverPath::multigrid, side_by_side({shuffled(grid(side, side), 1), path(1), star(5)})},
          {SolverPath::multigrid, closed}};
}

// Refinement would mend stale levels at the price of steps, so the steps are compared too. A scale
// of 1e-12 needs fp64, and the next scale needs the fp32 numbers back.
TEST(NewWeights, KeepEachIterativePathAndItsSpeed) {
  const Context context = make_context(iterative_options());
  for (auto [path, graph] : graphs_of_iterative_paths()) {
    SCOPED_TRACE(name(path));
    LaplacianSolver solver(context, graph.view());
    for (const double scale : {1e-12, 1e3}) {
      graph.weights = random_values(graph.edges(), scale, 2 * scale, Key(scale));
      const SolverReport report = solver.set_weights(graph.weights);
      EXPECT_EQ(report.path, path);
      EXPECT_EQ(report.setups, 0);
      EXPECT_EQ(report.fallback, "");
      const Index columns = scale > 1 ? 3 : 1;
      const int fresh = expect_solver_of(LaplacianSolver(context, graph.view()), graph, columns);
      EXPECT_LE(expect_solver_of(solver, graph, columns), fresh + fresh / 2);
    }
  }
}

// A power of 2 changes no choice, so every level must get the numbers that a new solver has.
TEST(NewWeights, GiveEveryLevelTheNumbersOfAFreshSetUp) {
  const Context context = make_context(iterative_options());
  for (const auto& [path, unweighted] : graphs_of_iterative_paths()) {
    TestGraph graph = weighted(unweighted, 3, 1);
    LaplacianSolver solver(context, graph.view());
    for (double& weight : graph.weights) weight *= 1024;
    EXPECT_EQ(solver.set_weights(graph.weights).setups, 0);
    const Matrix b = balanced_columns(graph.view(), 1, 1);
    const SolveOptions one_step{.max_iterations = 1};
    EXPECT_TRUE(near(solver.solve(b.view(), one_step).x.values,
                     LaplacianSolver(context, graph.view()).solve(b.view(), one_step).x.values,
                     1e-9, 1e-14))
        << name(path);
  }
}

TEST(NewWeights, KeepAFactorAtAnySpread) {
  const Context context = make_context();
  if (context.device() != Device::cpu || !context_options().direct) GTEST_SKIP() << "no factor";
  TestGraph graph = grid(20, 21);
  LaplacianSolver solver(context, graph.view());
  graph = weighted(graph, 1e6, 1);
  const SolverReport report = solver.set_weights(graph.weights);
  EXPECT_EQ(report.path, SolverPath::factor);
  EXPECT_EQ(report.setups, 0);
  EXPECT_EQ(expect_solver_of(solver, graph), 0);
}

TEST(NewWeights, AddUpInSeriesAtAnySpreadAndLeaveACopyAlone) {
  const PairList ends({{0, 49}});
  const auto weights = weighted(path(50), 1e5, 1).weights;
  const double series = std::accumulate(weights.begin(), weights.end(), 0.0,
                                        [](double sum, double w) { return sum + 1 / w; });
  for (const Context& context :
       {make_context(), make_context(iterative_options()), reference_context()}) {
    LaplacianSolver solver(context, path(50).view());
    const LaplacianSolver copy = solver;
    EXPECT_EQ(solver.set_weights(weights).setups, 0);
    EXPECT_TRUE(near(solver.resistances(ends.view()), {series}, 1e-8));
    EXPECT_TRUE(near(copy.resistances(ends.view()), {49}, 1e-8));
    solver.set_weights(std::vector<float>(49, 7));
    EXPECT_TRUE(near(solver.resistances(ends.view()), {7}, 1e-8));
  }
}

TEST(NewWeights, ReplaceAggregatesOnceSmallChangesHaveAddedUp) {
  const Id side = scaled(40, 14);
  LaplacianSolver solver(make_context(iterative_options()), anisotropic_grid(side, 1).view());
  const auto stretch = [&](double by) {
    return solver.set_weights(anisotropic_grid(side, by).weights);
  };
  EXPECT_EQ(stretch(8).setups, 0);
  expect_afresh(stretch(64), "aggregates");
  EXPECT_EQ(stretch(512).setups, 0);
  expect_solver_of(solver, anisotropic_grid(side, 512));
}

TEST(NewWeights, KeepJacobiUntilTheyCutTheGraph) {
  TestGraph graph = random_connected(100, 900, 1);
  LaplacianSolver solver(make_context(iterative_options()), graph.view());
  graph = weighted(graph, 100, 1);
  EXPECT_EQ(solver.set_weights(graph.weights).setups, 0);
  expect_solver_of(solver, graph);
  for (Index e = 0; e < graph.edges(); ++e)
    graph.weights[e] = graph.sources[e] % 2 == graph.targets[e] % 2 ? 1 : 1e-6;
  const SolverReport report = solver.set_weights(graph.weights);
  EXPECT_EQ(report.path, SolverPath::multigrid);
  expect_afresh(report, "Jacobi");
  const PairList pairs({{0, 1}, {0, 2}});
  EXPECT_TRUE(near(solver.resistances(pairs.view()),
                   LaplacianSolver(reference_context(), graph.view()).resistances(pairs.view()),
                   1e-8));
}

TEST(NewWeights, GiveUpADenseInverseThatWouldLoseDigits) {
  LaplacianSolver solver(make_context(iterative_options()), barbell(6).view());
  expect_afresh(solver.set_weights(barbell(6, 1e-9).weights), "dense inverse");
  EXPECT_TRUE(near(solver.resistances(PairList({{5, 6}}).view()), {1e9}, 1e-8));
}

// Nearly all of a current leaks to the ground at each node, so that the edges which elimination
// adds between distant nodes underflow. With the new weights they do not.
TEST(NewWeights, BringBackEdgesThatHadUnderflowed) {
  TestGraph graph = cycle(60);
  const std::vector<double> ground(60, 1);
  graph.weights.assign(60, 1e-90);
  LaplacianSolver solver(make_context(iterative_options()), graph.view(), {ground.data()});
  graph.weights.assign(60, 2e-90);
  EXPECT_EQ(solver.set_weights(graph.weights).setups, 0);
  graph.weights.assign(60, 100);
  expect_afresh(solver.set_weights(graph.weights), "dropped an edge");
  const auto b = random_values(60, 0, 1, 1);
  EXPECT_TRUE(near(solver.solve({60, 1, b.data()}).x.values,
                   LaplacianSolver(reference_context(), graph.view(), {ground.data()})
                       .solve({60, 1, b.data()})
                       .x.values,
                   1e-9));
}

TEST(NewWeights, KeepTheGroundAndTheFixedNodes) {
  const TestGraph before = shuffled(grid(12, 12), 1);
  const TestGraph after = weighted(before, 4, 1);
  auto ground = random_values(before.nodes, -3, 1, 2);
  for (double& d : ground) d = std::max(d, 0.0);
  const std::vector<Id> fixed{before.sources[0], before.targets[0], before.sources[50]};
  const auto values = random_values(3, -1, 1, 3);
  const auto b = random_values(before.nodes, -1, 1, 4);
  const auto solve = [&](const LaplacianSolver& solver) {
    const SolveOptions options{.tolerance = 1e-11, .values = values.data()};
    return solver.solve({before.nodes, 1, b.data()}, options).x.values;
  };
  for (const Boundary boundary :
       {Boundary{ground.data(), fixed.data(), 3}, Boundary{nullptr, fixed.data(), 3}}) {
    const auto expected = solve(LaplacianSolver(reference_context(), after.view(), boundary));
    for (const Context& context :
         {make_context(), make_context(iterative_options()), reference_context()}) {
      LaplacianSolver solver(context, before.view(), boundary);
      EXPECT_EQ(solver.set_weights(after.weights).setups, 0);
      EXPECT_TRUE(near(solve(solver), expected, 1e-8, 1e-9));
    }
  }
}

TEST(NewWeights, AreMergedAsTheGraphsWere) {
  TestGraph graph{3};
  graph.add(1, 0).add(2, 2).add(0, 1).add(0, 2, 0).add(0, 1).add(1, 2);
  const std::vector<double> weights{4, std::nan(""), 1, 0, 7, 2};
  for (const auto& [rule, merged] : {std::pair{Duplicates::max, 7.0},
                                     {Duplicates::min, 1},
                                     {Duplicates::sum, 12},
                                     {Duplicates::mean, 4},
                                     {Duplicates::first, 4}}) {
    graph.duplicates = rule;
    for (const Context& context : {make_context(), reference_context()}) {
      LaplacianSolver solver(context, graph.view());
      solver.set_weights(weights);
      EXPECT_TRUE(near(solver.resistances(PairList({{0, 2}}).view()), {1 / merged + 0.5}, 1e-9))
          << name(rule);
    }
  }
}

TEST(NewWeights, WarnAndRefuseRepeatsAsTheConstructorDoes) {
  const std::vector<Id> sources{0, 1, 0};
  const std::vector<Id> targets{1, 0, 1};
  for (const Context& context : {make_context(), reference_context()}) {
    LaplacianSolver mirrored(context, {2, 2, sources.data(), targets.data()});
    mirrored.set_weights(std::vector<double>{1, 2});
    EXPECT_NE(mirrored.warnings().at(0).find("take the largest"), std::string::npos);
    mirrored.set_weights(std::vector<double>{2, 2});
    EXPECT_TRUE(mirrored.warnings().empty());
    LaplacianSolver repeated(context, {2, 3, sources.data(), targets.data()});
    EXPECT_TRUE(refuses([&] { repeated.set_weights(std::vector<double>{1, 1, 1}); },
                        "between 0 and 1 is listed more than once"));
    LaplacianSolver empty(context, {2});
    EXPECT_EQ(empty.set_weights(std::vector<double>()).setups, 0);
  }
}

TEST(NewWeights, NameWhatIsRefusedAndLeaveTheSolverAsItWas) {
  const TestGraph graph = path(3).add(0, 2, 0);
  const std::pair<std::vector<double>, const char*> cases[] = {
      {{5, 5}, "there are 2 weights, but the graph listed 3"},
      {{5, std::nan(""), 0}, "which is not finite"},
      {{5, -1, 0}, "edge 1 has the negative weight"},
      {{5, 1e101, 0}, "outside the supported range"},
      {{5, 0, 0}, "edge 1 has the weight 0, which would remove it"},
      {{1e-101, 5, 0}, "would remove it"},
      {{5, 5, 5}, "edge 2 has the weight 5, but had the weight 0"}};
  for (const Context& context : {make_context(), reference_context()}) {
    LaplacianSolver solver(context, graph.view());
    for (const auto& bad : cases)
      EXPECT_TRUE(refuses([&] { solver.set_weights(bad.first); }, bad.second));
    EXPECT_TRUE(near(solver.resistances(PairList({{0, 2}}).view()), {2}, 1e-9));
  }
}

}  // namespace
}  // namespace goku::test
