// Long rows, in every precision and width of panel: a GPU has separate kernels for them.

#include <gtest/gtest.h>

#include "goku/goku.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/platform.hpp"
#include "tests/support/tools.hpp"

namespace goku::test {
namespace {

/// A strip that needs levels. Its last node holds 150 others so firmly that they coarsen into it.
TestGraph strip_with_a_hub(double scale) {
  TestGraph graph = grid(6, 70);
  graph.nodes += 1;
  for (Id u = 0; u < 150; ++u) graph.add(u % 6 * 70 + u / 6, graph.nodes - 1, 50);
  for (double& weight : graph.weights) weight *= scale;
  return graph;
}

/// Weights of 1e9 do not suit fp32.
TEST(Hubs, LeaveEveryToolRightInBothPrecisions) {
  const Context context = make_context();
  for (const double scale : {1.0, 1e9}) {
    SCOPED_TRACE(scale);
    const TestGraph graph = strip_with_a_hub(scale);
    const LaplacianSolver solver(context, graph.view());
    for (const Index columns : {1, 16}) {
      const Matrix b = balanced_columns(graph.view(), columns, 1);
      EXPECT_LE(true_residual(graph.view(), b, solver.solve(b.view()).x), 1e-8);
    }
    EXPECT_TRUE(near(fiedler(context, graph.view()).eigenvalue,
                     reference::spectrum(graph.view())[1], 1e-6));
    const Resistances found = effective_resistance(context, graph.view(), {0.15});
    EXPECT_LE(rms_relative_error(found.values, reference::effective_resistance(found.graph.view())),
              0.15);
    const TotalResistance total = total_resistance(context, graph.view(), {0.3});
    EXPECT_NEAR(total.value, reference::total_resistance(graph.view()),
                4 * total.standard_error + 1e-9 * total.value);
  }
}

TEST(Hubs, LeaveTheResistanceGuideRightInFp64) {
  const TestGraph graph = strip_with_a_hub(1e9);
  const Rewired out =
      rewire(make_context(), graph.view(),
             {.method = Method::goku_densify, .verify = false, .guide = Guide::resistance});
  EXPECT_LT(reference::total_resistance(out.graph.view()),
            0.5 * reference::total_resistance(graph.view()));
}

TEST(ShortMemory, LeavesEigenpairsAndSolvesRight) {
  const TestGraph graph = random_connected(100, 900, 1);
  ContextOptions options = context_options();
  options.memory_limit = 200 * graph.edges() + 600 * Index{graph.nodes};
  const Context context = make_context(options);
  const std::vector<double> spectrum = reference::spectrum(graph.view());
  EXPECT_TRUE(near(fiedler(context, graph.view(), {.count = 3}).eigenvalues,
                   {spectrum.begin() + 1, spectrum.begin() + 4}, 1e-6));
  for (const SparseProduct product : {SparseProduct::fused, SparseProduct::cusparse}) {
    // Pairs are solved in fp64, 16 at a time where there is room.
    const LaplacianSolver solver(make_context({.device = options.device, .product = product}),
                                 graph.view());
    EXPECT_TRUE(near(solver.resistances({16, graph.sources.data(), graph.targets.data()}),
                     LaplacianSolver(reference_context(), graph.view())
                         .resistances({16, graph.sources.data(), graph.targets.data()}),
                     1e-8));
  }
}

}  // namespace
}  // namespace goku::test
