// The solver, the eigensolver, resistances and sparsifiers on real and on large graphs.

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ostream>
#include <string>

#include "goku/goku.hpp"
#include "reference/dense.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/data.hpp"
#include "tests/support/graphs.hpp"
#include "tests/support/platform.hpp"
#include "tests/support/tools.hpp"

namespace goku::test {
namespace {

/// From SciPy 1.17: ARPACK on the inverse, and SuperLU or conjugate gradients to 1e-11.
struct ScipyAnswers {
  std::string file;
  Index components;
  std::vector<double> eigenvalues;
  Id u;
  Id v;
  double resistance;
};

void PrintTo(const ScipyAnswers& answers, std::ostream* out) { *out << answers.file; }

class RealTools : public testing::TestWithParam<ScipyAnswers> {
 protected:
  void SetUp() override {
    GOKU_REQUIRE_DATA();
    data = load("graphs/" + GetParam().file);
  }

  Dataset data;
  Context context = make_context();
};

void expect_quick_solves(const GraphView& graph, Index columns) {
  const Matrix b = balanced_columns(graph, columns, 1);
  const Solution found = LaplacianSolver(make_context(), graph).solve(b.view());
  EXPECT_LE(found.iterations, 60);
  EXPECT_LE(true_residual(graph, b, found.x), 1e-8);
}

TEST_P(RealTools, SolveInSixtyIterations) {
  expect_quick_solves(data.view(), 1);
  expect_quick_solves(data.view(), 4);
}

TEST_P(RealTools, FindScipysEigenvalues) {
  const ScipyAnswers& expected = GetParam();
  EXPECT_TRUE(near(fiedler(context, data.view()).eigenvalues, {expected.eigenvalues[0]}, 1e-6));
  const Eigenpairs pairs = fiedler(context, data.view(), {.count = 3});
  EXPECT_TRUE(near(pairs.eigenvalues, expected.eigenvalues, 1e-6));
  EXPECT_EQ(std::ssize(pairs.component_sizes), expected.components);
}

TEST_P(RealTools, FindScipysResistanceAndMeetTheirError) {
  const ScipyAnswers& expected = GetParam();
  const LaplacianSolver solver(context, data.view());
  EXPECT_TRUE(near(solver.resistances(PairList({{expected.u, expected.v}}).view()),
                   {expected.resistance}, 2e-9));

  const Resistances found = effective_resistance(context, data.view());
  const Graph& graph = found.graph;
  EXPECT_TRUE(
      near(std::inner_product(found.values.begin(), found.values.end(), graph.weights.begin(), 0.0),
           double(graph.nodes - expected.components), 0.005));
  // 96 edges measure the RMS error to about a sixth of itself.
  std::vector<std::pair<Id, Id>> pairs;
  std::vector<double> sampled;
  for (Index e = 0; pairs.size() < 96; e += graph.edges() / 96) {
    pairs.emplace_back(graph.sources[e], graph.targets[e]);
    sampled.push_back(found.values[e]);
  }
  EXPECT_LE(found.estimated_error, 0.05);
  EXPECT_LE(rms_relative_error(sampled, solver.resistances(PairList(pairs).view())), 0.065);
}

INSTANTIATE_TEST_SUITE_P(
    Graphs, RealTools,
    testing::ValuesIn(std::vector<ScipyAnswers>{
        {"power.graph", 1, {0.0007592122114, 0.001088316889, 0.001644563709}, 0, 4940, 3.933992957},
        {"pegase13659.mtx",
         1,
         {0.007461059897, 0.02241250943, 0.0355848662},
         0,
         13658,
         0.1709156546},
        {"pubmed.mtx", 1, {0.02751992479, 0.02825659673, 0.03215843542}, 0, 19716, 1.930625575},
        {"ca-CondMat.txt",
         567,
         {0.0458798413, 0.04596501885, 0.06321952617},
         0,
         23132,
         0.8667353477},
        {"wing.graph", 1, {0.00142404412, 0.002116725435, 0.004147761973}, 0, 62031, 1.859248252},
        {"MIT8.edgelist", 18, {0.2619883425, 0.2666894004, 0.3172416982}, 0, 6439, 0.06308174453},
        {"github_social.csv", 1, {0.1166682424, 0.1563006706, 0.1583486322}, 0, 37699, 1.286460257},
    }));

// Many of their pairs are settled by elimination alone, and leave the iteration only rounding.
TEST(CitationGraphs, HaveTheReferencesExactResistances) {
  GOKU_REQUIRE_DATA();
  for (const char* name : {"nodes/cora", "nodes/citeseer"}) {
    const Dataset data = load(name);
    const GraphView view = data.view();
    const auto expected = effective_resistance(reference_context(), view);
    EXPECT_TRUE(near(effective_resistance(make_context(), view, {.error = 0}).values,
                     expected.values, 1e-9));
    const PairsView pairs{expected.graph.edges(), expected.graph.sources.data(),
                          expected.graph.targets.data()};
    EXPECT_TRUE(
        near(LaplacianSolver(make_context(), view).resistances(pairs), expected.values, 1e-9));
  }
}

TEST(LargeGrids, SolveInSixtyIterations) {
  expect_quick_solves(grid(1000, 1000).view(), 1);
  expect_quick_solves(anisotropic_grid(400, 1e-3).view(), 3);
  expect_quick_solves(weighted(grid(400, 400), 1e6, 1).view(), 3);
}

double deviation_by_reference(const TestGraph& graph, const Graph& sample) {
  const reference::Network before = reference::read(graph.view());
  const reference::Network after = reference::read(sample.view());
  return std::max(reference::greatest_ratio(after, before) - 1,
                  1 - 1 / reference::greatest_ratio(before, after));
}

TEST(Sparsifiers, ThinACompleteGraph) {
  const TestGraph graph = clique(1000);
  const Sparsified out = sparsify(make_context(), graph.view(), {.epsilon = 0.5});
  EXPECT_LT(out.graph.edges(), graph.edges() * 15 / 100);
  EXPECT_LE(deviation_by_reference(graph, out.graph), 0.5);
}

TEST(Sparsifiers, SucceedOnUnequalCliquesWhereUniformSamplingFails) {
  const TestGraph graph = clique_chain({{300, 1}, {6, 100}, {200, 0.01}, {12, 1e4}, {40, 3}});
  const Sparsified out = sparsify(make_context(), graph.view(), {.epsilon = 0.5});
  EXPECT_LT(out.graph.edges(), graph.edges() / 2);
  EXPECT_LE(deviation_by_reference(graph, out.graph), 0.5);

  const double share = double(out.graph.edges()) / double(graph.edges());
  TestGraph uniform{graph.nodes};
  for (Index e = 0; const double u : random_values(graph.edges(), 0, 1, 1)) {
    if (u < share) uniform.add(graph.sources[e], graph.targets[e], graph.weights[e] / share);
    ++e;
  }
  EXPECT_GT(deviation_by_reference(graph, reference::write(reference::read(uniform.view()))), 0.5);
}

TEST(LargeComparison, EstimatesWhatClosedFormsGive) {
  // Grids that differ in their vertical weight have the eigenvalues a_i + w·a_j.
  const Id side = 70;
  const double w = 1.1;
  const Comparison found =
      compare(make_context(), grid(side, side).view(), anisotropic_grid(side, w).view());
  std::vector<double> before;
  std::vector<double> after;
  const auto along = [](Id i) { return 2 - 2 * std::cos(i * std::acos(-1.0) / side); };
  double total = 0;
  for (Id u = 1; u < side * side; ++u) {
    before.push_back(along(u / side) + along(u % side));
    after.push_back(along(u / side) + w * along(u % side));
    total += side * side / before.back();
  }
  std::ranges::sort(before);
  std::ranges::sort(after);
  double difference = 0;
  for (std::size_t i = 0; i < before.size(); ++i) difference += square(after[i] - before[i]);
  const double norm = std::inner_product(before.begin(), before.end(), before.begin(), 0.0);
  EXPECT_FALSE(found.spectral_error_exact);
  EXPECT_TRUE(near(found.spectral_error, std::sqrt(difference / norm), 0.1));
  EXPECT_TRUE(near({found.quadratic_form_min, found.quadratic_form_max}, {1, w}, 1e-3));
  EXPECT_TRUE(near(found.before.eigenvalue, before[0], 1e-6));
  const TotalResistance& resistance = found.before.total_resistance;
  EXPECT_TRUE(resistance.exact);
  EXPECT_TRUE(near(resistance.value, total, 1e-10));
  const TotalResistance probed =
      total_resistance(make_context(iterative_options()), grid(side, side).view());
  EXPECT_LE(std::abs(probed.value - total), 4 * probed.standard_error);
}

}  // namespace

}  // namespace goku::test
