#include <cmath>

#include "goku/goku.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/graphs.hpp"
#include "tests/support/platform.hpp"
#include "tests/support/tools.hpp"

namespace goku::test {
namespace {

TEST(Solver, AgreesWithTheReferenceAtAnyNumberOfColumns) {
  for (Index turn = 0; const auto& [name, graph] : awkward_graphs()) {
    SCOPED_TRACE(name);
    const Index columns = std::vector<Index>{1, 3, 2, scaled(37, 1), 17}[turn++ % 5];
    const Matrix b = balanced_columns(graph.view(), columns, 1);
    const Solution found = LaplacianSolver(make_context(), graph.view()).solve(b.view(), {1e-11});
    const Solution expected = LaplacianSolver(reference_context(), graph.view()).solve(b.view());
    EXPECT_TRUE(near(found.x.values, expected.x.values, 1e-8, 1e-8));
    EXPECT_LE(found.residual, 1e-11);
    EXPECT_NEAR(found.residual, true_residual(graph.view(), b, found.x), 1e-13);
    EXPECT_TRUE(found.warnings.empty());
  }
}

TEST(Solver, IsQuickOnHardGrids) {
  const Id side = scaled(150, 14);
  for (const TestGraph& graph :
       {grid(side, side), anisotropic_grid(side, 1e-3), weighted(grid(side, side), 1e6, 1)}) {
    const LaplacianSolver solver(make_context(), graph.view());
    for (const Index columns : {1, scaled(16, 1)}) {
      const Matrix b = balanced_columns(graph.view(), columns, 2);
      const Solution found = solver.solve(b.view());
      EXPECT_LE(true_residual(graph.view(), b, found.x), 1e-8);
      EXPECT_LE(found.iterations, 60);
    }
  }
}

TEST(Solver, RepeatsItsAnswerAndOutlivesItsArguments) {
  GOKU_REQUIRE_REPEATS();
  const Matrix b = balanced_columns(grid(9, 12).view(), 1, 3);
  const LaplacianSolver solver(make_context(), grid(9, 12).view());
  const Solution first = solver.solve(b.view());
  EXPECT_EQ(solver.resistances(PairList({{0, 5}}).view()).size(), 1U);
  EXPECT_EQ(solver.solve(b.view()).x.values, first.x.values);
  EXPECT_LE(true_residual(grid(9, 12).view(), b, first.x), 1e-8);
}

TEST(Solver, NarrowsItsPanelsToFitOrRefuses) {
  const TestGraph graph = grid(scaled(40, 9), 9);
  ContextOptions options = context_options();
  options.memory_limit = 200 * graph.edges() + Index{600} * graph.nodes;
  const Matrix b = balanced_columns(graph.view(), 3, 1);
  const Solution found = LaplacianSolver(Context(options), graph.view()).solve(b.view(), {1e-4});
  EXPECT_LE(true_residual(graph.view(), b, found.x), 1e-4);
  if (!is_slow()) {
    options.direct = false;
    const auto expected =
        effective_resistance(make_context(iterative_options()), graph.view()).values;
    EXPECT_TRUE(near(effective_resistance(Context(options), graph.view()).values, expected, 5e-3));
  }
  --options.memory_limit;
  EXPECT_TRUE(refuses<DeviceError>([&] { fiedler(Context(options), graph.view()); },
                                   "the memory limit is"));
  options.memory_limit = 100 * graph.edges() + Index{400} * graph.nodes - 1;
  EXPECT_TRUE(
      refuses<DeviceError>([&] { rewire(Context(options), graph.view()); }, "the memory limit is"));
}

TEST(Solver, TakesColumnsAndWeightsOfAnyScale) {
  for (const double weight : {1e-100, 1.0, 1e100}) {
    TestGraph graph = clique(5);
    std::ranges::fill(graph.weights, weight);
    Matrix b{5, 4, std::vector<double>(20)};
    std::vector<double> expected(20);
    for (Index c = 0; const double scale : {1e-200, 0.0, 1.0, 1e200}) {
      b.values[4 + c] = -(b.values[c] = scale);
      expected[4 + c] = -(expected[c] = scale / 5 / weight);
      ++c;
    }
    auto x = LaplacianSolver(make_context(), graph.view()).solve(b.view()).x.values;
    x.resize(8);
    expected.resize(8);
    EXPECT_TRUE(near(x, expected, 1e-7));
  }
}

TEST(Solver, AcceptsTheRoundingOfAFloatRightHandSide) {
  const Matrix b = balanced_columns(grid(5, 6).view(), 1, 4);
  const std::vector<float> narrow(b.values.begin(), b.values.end());
  const Solution found =
      LaplacianSolver(make_context(), grid(5, 6).view()).solve({30, 1, narrow.data()});
  EXPECT_LE(true_residual(grid(5, 6).view(), b, found.x), 2e-7);
}

TEST(Solver, SaysWhenRoundingSetsTheResidual) {
  Matrix b{10, 1, std::vector<double>(10)};
  b.values[9] = -(b.values[0] = 1);
  const Solution found = LaplacianSolver(make_context(), barbell(5, 1e-13).view()).solve(b.view());
  EXPECT_TRUE(near(found.x.values[0] - found.x.values[9], 1e13 + 0.8, 1e-14));
  EXPECT_GT(found.residual, 1e-8);
  ASSERT_EQ(found.warnings.size(), 1U);
  EXPECT_NE(found.warnings[0].find("rounding"), std::string::npos);
}

TEST(Solver, IsRightOrRefusesOnAbsurdWeights) {
  int refused = 0;
  const auto right_or_refused = [&](const std::function<double()>& call, double expected) {
    try {
      EXPECT_TRUE(near(call(), expected, 1e-5));
    } catch (const ConvergenceError& error) {
      EXPECT_NE(std::string(error.what()).find("weights"), std::string::npos);
      ++refused;
    }
  };
  for (int exponent = 18; exponent <= scaled(90, 36); exponent += scaled(3, 18)) {
    SCOPED_TRACE(exponent);
    const double w = std::pow(10.0, -exponent);
    const TestGraph graph = barbell(7, w).add(0, 13, w);
    Matrix b{14, 1, std::vector<double>(14)};
    b.values[1] = -(b.values[0] = 1);
    right_or_refused([&] { return resistances_of(graph, {{0, 1}})[0]; }, 2.0 / 7);
    right_or_refused([&] { return resistances_of(graph, {{1, 12}})[0]; }, 0.5 / w);
    right_or_refused(
        [&] { return effective_resistance(make_context(), graph.view(), {.error = 0}).values[0]; },
        2.0 / 7);
    right_or_refused(
        [&] {
          const auto x = LaplacianSolver(make_context(), graph.view()).solve(b.view()).x.values;
          return x[0] - x[1];
        },
        2.0 / 7);
    if (!is_slow())
      right_or_refused([&] { return fiedler(make_context(), graph.view()).eigenvalue; }, 4 * w / 7);
  }
  RecordProperty("refused", refused);
}

TEST(Solver, NamesWhatIsWrong) {
  for (const Context& context : {make_context(), reference_context()}) {
    const LaplacianSolver solver(context, side_by_side({path(2), path(2)}).view());
    const auto solve = [&](const Matrix& b, double tolerance = 1e-8) {
      return [=] { return solver.solve(b.view(), {tolerance}); };
    };
    EXPECT_TRUE(refuses(solve({3, 1, {1, -1, 0}}), "has 3 rows, but the graph has 4"));
    EXPECT_TRUE(refuses(solve({4, 1, {1, -1, NAN, 0}}), "not finite in row 2, column 0"));
    EXPECT_TRUE(refuses(solve({4, 2, {0, 0, 0, 0, 1, 3, -1, -1}}),
                        "column 1 of b sums to 2, not 0, on the component of row 2"));
    EXPECT_TRUE(refuses(solve({4, 1, {0, 0, 0, 0}}, NAN), "tolerance"));
    EXPECT_TRUE(refuses([&] { return solver.resistances(PairList({{0, 1}, {2, 4}}).view()); },
                        "pair 1 (2, 4)"));
    const Matrix huge{2, 1, {1e300, -1e300}};
    const TestGraph faint = TestGraph{2}.add(0, 1, 1e-50);
    EXPECT_TRUE(refuses([&] { return LaplacianSolver(context, faint.view()).solve(huge.view()); },
                        "too large"));
  }
}

}  // namespace

}  // namespace goku::test
