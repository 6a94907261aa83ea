#include "goku/laplacian.hpp"

#include <cstdint>
#include <vector>

#include "tests/support/compare.hpp"
#include "tests/support/graphs.hpp"
#include "tests/support/platform.hpp"

namespace goku::test {
namespace {

TEST(Laplacian, MergesRepeatsIgnoresLoopsAndKeepsIsolatedNodes) {
  TestGraph graph{5};
  graph.add(3, 1, 4).add(0, 1, 2).add(1, 1, 9).add(1, 0, 1).add(2, 4, 0);
  const SparseMatrix l = laplacian(make_context(), graph.view());
  EXPECT_EQ(l.rows, 5);
  EXPECT_EQ(l.offsets, (std::vector<Id>{0, 2, 5, 6, 8, 9}));
  EXPECT_EQ(l.indices, (std::vector<Id>{0, 1, 0, 1, 3, 2, 1, 3, 4}));
  EXPECT_EQ(l.values, (std::vector<double>{2, -2, -2, 6, -4, 0, -4, 4, 0}));
}

TEST(Laplacian, TakesWideIdsAndNarrowOrNoWeights) {
  const std::vector<std::int64_t> sources{0, 1};
  const std::vector<std::int32_t> targets{1, 2};
  const std::vector<float> weights{0.5, 3};
  const Context context = make_context();
  EXPECT_EQ(laplacian(context, GraphView{3, 2, sources.data(), targets.data()}).values,
            (std::vector<double>{1, -1, -1, 2, -1, -1, 1}));
  EXPECT_EQ(
      laplacian(context, GraphView{3, 2, sources.data(), targets.data(), weights.data()}).values,
      (std::vector<double>{0.5, -0.5, -0.5, 3.5, -3, -3, 3}));
}

TEST(Laplacian, EqualsTheReference) {
  auto graphs = awkward_graphs();
  graphs.push_back({"hub", shuffled(weighted(star(10'000), 10, 1), 2)});
  const Context context = make_context();
  const Context reference({.device = Device::reference});
  for (const auto& [name, graph] : graphs) {
    const SparseMatrix actual = laplacian(context, graph.view());
    const SparseMatrix expected = laplacian(reference, graph.view());
    EXPECT_EQ(actual.offsets, expected.offsets) << name;
    EXPECT_EQ(actual.indices, expected.indices) << name;
    EXPECT_TRUE(near(actual.values, expected.values, 1e-13)) << name;
  }
}

}  // namespace
}  // namespace goku::test
