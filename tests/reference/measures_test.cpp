// The reference judges the backends, so closed forms judge it.

#include <cmath>

#include "goku/goku.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/graphs.hpp"

namespace goku::test {
namespace {

TEST(Reference, Spectra) {
  EXPECT_TRUE(near(reference::spectrum(path(3).add(1, 1).view()), {0, 1, 3}, 1e-14));
  EXPECT_TRUE(near(reference::spectrum(petersen().view()), {0, 2, 2, 2, 2, 2, 5, 5, 5, 5}, 1e-13));
  EXPECT_TRUE(near(reference::spectrum(side_by_side({clique(3), path(2), path(1)}).view()),
                   {0, 0, 0, 2, 3, 3}, 1e-14));
  auto lowest = reference::spectrum(grid(20, 20).view());
  lowest.resize(4);
  EXPECT_TRUE(near(lowest, {0, 0.0246233188, 0.0246233188, 0.0492466376}, 1e-8));
}

TEST(Reference, SpectralError) {
  // 0, 1, 3 against 0, 3, 3.
  EXPECT_TRUE(
      near(reference::spectral_error(path(3).view(), clique(3).view()), std::sqrt(0.4), 1e-14));
  EXPECT_EQ(reference::spectral_error(TestGraph{2}.view(), TestGraph{2}.view()), 0);
  EXPECT_TRUE(refuses([] { reference::spectral_error(path(3).view(), path(4).view()); }, "nodes"));
}

TEST(Reference, Resistances) {
  EXPECT_TRUE(
      near(reference::effective_resistance(petersen().view()), std::vector(15, 0.6), 1e-13));
  // An entry of weight 0 asks about a pair and adds no edge.
  const TestGraph graph = TestGraph{4}.add(0, 1, 2).add(2, 1, 4).add(0, 2, 0).add(0, 3, 0);
  EXPECT_TRUE(
      near(reference::effective_resistance(graph.view()), {0.5, 0.25, 0.75, INFINITY}, 1e-14));
}

TEST(Reference, TotalResistanceAddsUpOverComponents) {
  const TestGraph graph = side_by_side({path(10), star(7), clique(6), path(1)});
  EXPECT_TRUE(near(reference::total_resistance(graph.view()), 165 + 49 + 5, 1e-12));
}

TEST(Reference, RefusesWhatItCannotDo) {
  EXPECT_TRUE(refuses([] { reference::spectrum(path(reference::kMaxComponentSize + 1).view()); },
                      "at most"));
  EXPECT_TRUE(refuses<ConvergenceError>(
      [] { reference::effective_resistance(barbell(5, 1e-15).view()); }, "range"));
}

TEST(ReferenceDevice, TakesMemoryByComponentForTheResistanceGuide) {
  TestGraph graph{200'000};
  graph.add(0, 1).add(1, 2).add(2, 3);
  const Rewired out =
      rewire(Context({.device = Device::reference}), graph.view(),
             {.method = Method::goku_densify, .alpha = 3, .guide = Guide::resistance});
  EXPECT_GE(out.report.added, 1);
  EXPECT_EQ(out.graph.targets.back(), 3);
}

}  // namespace
}  // namespace goku::test
