// What only the executor can see: how much a call launches, and what crosses to the host.

#include <gtest/gtest.h>

#include <cmath>

#include "goku/goku.hpp"
#include "rewire/goku/budget.hpp"
#include "tests/ptx/machine.hpp"
#include "tests/support/batches.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/data.hpp"
#include "tests/support/device.hpp"
#include "tests/support/graphs.hpp"
#include "tests/support/platform.hpp"
#include "tests/support/tools.hpp"

namespace goku::test {
namespace {

/// A hub makes a long row, and the mesh is too large for a dense method.
TestGraph mesh_with_a_hub() {
  TestGraph graph = grid(16, 17);
  for (Id u = 2; u < 80; u += 2) graph.add(0, u);
  return with_features(graph, 5, 1);
}

TEST(Activity, ASolveCallsTheLibraryProductOnlyOnRequest) {
  const TestGraph graph = mesh_with_a_hub();
  const Matrix b = balanced_columns(graph.view(), 1, 1);
  for (const SparseProduct product : {SparseProduct::fused, SparseProduct::cusparse}) {
    const LaplacianSolver solver(
        Context({.device = Device::cuda, .product = product, .direct = false}), graph.view());
    ptx::counts() = {};
    const int iterations = solver.solve(b.view()).iterations;
    ASSERT_GT(iterations, 0);
    if (product == SparseProduct::fused) {
      EXPECT_EQ(ptx::counts().library_calls, 0);
    } else {
      EXPECT_GE(ptx::counts().library_calls, iterations);
    }
  }
}

TEST(Activity, OnlyScalarsOfADeviceGraphReachTheHostAndNotAtEveryStep) {
  const TestGraph graph = mesh_with_a_hub();
  const auto sources = to_device(graph.sources);
  const auto targets = to_device(graph.targets);
  const auto features = to_device(graph.features);
  const DeviceGraphView view{graph.nodes,    graph.edges(), sources.data(),
                             targets.data(), nullptr,       {5, features.data()}};
  ptx::counts() = {};
  ASSERT_FALSE(rewire(Context({.device = Device::cuda, .direct = false}), view).report.unchanged);
  const ptx::Counts& seen = ptx::counts();
  EXPECT_LE(seen.largest_copy_to_host, 512) << "a solver's state: 32 bytes for each of 16 columns";
  EXPECT_LT(seen.copies_to_host * 5, seen.kernels);
}

TEST(Activity, ADeviceBatchTakesTheSameLaunchesAndReadsForAnyNumberOfSmallGraphs) {
  const auto run = [](int count) {
    const TestBatch batch(std::vector(count, cycle(6)));
    const auto sources = to_device(batch.all.sources);
    const auto targets = to_device(batch.all.targets);
    const auto offsets = to_device(batch.offsets);
    const DeviceBatchView view{{batch.all.nodes, batch.all.edges(), sources.data(), targets.data()},
                               count,
                               offsets.data()};
    ptx::counts() = {};
    const DeviceRewiredBatch result = rewire(Context({.device = Device::cuda}), view);
    const ptx::Counts seen = ptx::counts();
    EXPECT_LE(seen.largest_copy_to_host, 32);
    EXPECT_TRUE(near(to_host(result.total_resistance_before), std::vector(count, 17.5), 1e-12));
    return std::pair(seen.kernels, seen.copies_to_host);
  };
  EXPECT_EQ(run(2), run(12));
}

TEST(Activity, ABatchsTotalsTakeTheSameLaunchesForAnyNumberOfSmallGraphs) {
  const auto run = [](int count) {
    const TestBatch batch(std::vector(count, cycle(6)));
    const Context context({.device = Device::cuda});
    ptx::counts() = {};
    // A cycle's total is (n³ − n)/12.
    EXPECT_TRUE(
        near(total_resistance(context, batch.view()).values, std::vector(count, 17.5), 1e-12));
    return std::pair(ptx::counts().kernels, ptx::counts().synchronizations);
  };
  EXPECT_EQ(run(2), run(12));
}

TEST(Activity, AnEncodingTakesTheSameLaunchesForAnyNumberOfSmallComponents) {
  const auto run = [](int count) {
    const TestBatch batch({side_by_side(std::vector(count, side_by_side({path(5), path(2)})))});
    const Context context({.device = Device::cuda});
    ptx::counts() = {};
    laplacian_encoding(context, batch.view(), 3);
    return std::pair(ptx::counts().kernels, ptx::counts().synchronizations);
  };
  EXPECT_EQ(run(2), run(12));
}

TEST(Activity, AnEncodingTakesTheSameLaunchesForMoleculesOfAnyNumberOfSizes) {
  const auto run = [](Id sizes) {
    std::vector<TestGraph> molecules;
    // Each is a chain that ends in a ring of five.
    for (Id n = 8; n < 8 + sizes; ++n) molecules.push_back(path(n).add(0, 4));
    const TestBatch batch(molecules);
    const Context context({.device = Device::cuda});
    ptx::counts() = {};
    laplacian_encoding(context, batch.view(), 3);
    EXPECT_EQ(ptx::counts().library_calls, 0);
    return std::pair(ptx::counts().kernels, ptx::counts().synchronizations);
  };
  // The larger molecules' workspaces may need another launch, with more shared memory.
  const auto few = run(2);
  const auto many = run(20);
  EXPECT_LE(many.first, few.first + 1);
  EXPECT_EQ(many.second, few.second);
}

TEST(Activity, WalksTakeTheSameLaunchesForAnyNumberOfMoleculesOfAnySizes) {
  const auto run = [](Id count, Id growth) {
    std::vector<TestGraph> molecules;
    molecules.reserve(count);
    for (Id i = 0; i < count; ++i) molecules.push_back(path(8 + i * growth).add(0, 4));
    const TestBatch batch(molecules);
    const Context context({.device = Device::cuda});
    ptx::counts() = {};
    const Matrix found = random_walk_encoding(context, batch.view(), {.walk_length = 4}).values;
    // A chain's end is back after two steps if its neighbour turns round.
    EXPECT_TRUE(near(found.values[4 * (found.rows - 1) + 1], 0.5, 1e-12));
    return std::pair(ptx::counts().kernels, ptx::counts().synchronizations);
  };
  const auto few = run(3, 0);
  EXPECT_EQ(run(20, 0), few);
  EXPECT_EQ(run(20, 1), few);
  EXPECT_EQ(run(3, 100), few);
}

TEST(Activity, DenseComponentsOfManySizesShareAFewCallsOfTheLibrary) {
  std::vector<TestGraph> parts;
  std::vector<double> expected;
  for (Id n = 2; n <= 40; ++n) {
    parts.push_back(clique(n));
    expected.push_back(n);
  }
  const TestGraph graph = side_by_side(parts);
  const Context context({.device = Device::cuda});
  ptx::counts() = {};
  EXPECT_TRUE(near(fiedler(context, graph.view()).component_eigenvalues, expected, 1e-12));
  EXPECT_LE(ptx::counts().library_calls, 6);
  EXPECT_LE(ptx::counts().kernels, 200);
  EXPECT_LE(ptx::counts().synchronizations, 35);
}

TEST(Activity, LaunchesDoNotGrowWithMiddlingMembersOrComponents) {
  const auto run = [](int count) {
    const TestBatch batch(std::vector(count, cycle(260)));
    const Context context({.device = Device::cuda});
    ptx::counts() = {};
    const RewiredBatch result = rewire(context, batch.view(), {.alpha = 2});
    // A cycle's total is (n³ − n)/12.
    EXPECT_TRUE(near(result.total_resistance_before,
                     std::vector(count, 260.0 * (260 * 260 - 1) / 12), 1e-10));
    EXPECT_EQ(result.report.graphs_improved, count);
    EXPECT_TRUE(near(fiedler(context, batch.all.view()).component_eigenvalues,
                     std::vector(count, 2 - 2 * std::cos(std::acos(-1.0) / 130)), 1e-6));
    return std::pair(ptx::counts().kernels, ptx::counts().synchronizations);
  };
  const auto few = run(2);
  EXPECT_LE(few.first, 160);
  EXPECT_LE(few.second, 55);
  EXPECT_EQ(run(3), few);
}

TEST(Activity, AMeshTakesFewLaunchesAndReplaysItsCycle) {
  const TestGraph graph = grid(36, 36);
  const Context context({.device = Device::cuda});
  ptx::counts() = {};
  EXPECT_TRUE(near(fiedler(context, graph.view()).eigenvalue,
                   2 - 2 * std::cos(std::acos(-1.0) / 36), 1e-6));
  EXPECT_LE(ptx::counts().kernels, 700);
  EXPECT_LE(ptx::counts().synchronizations, 55);
  EXPECT_GT(ptx::counts().replayed_kernels, 50);
  ptx::counts() = {};
  EXPECT_FALSE(rewire(context, graph.view()).report.unchanged);
  EXPECT_LE(ptx::counts().kernels, 2000);
  EXPECT_LE(ptx::counts().synchronizations, 140);
}

TEST(Activity, TheRoughStepsRewireALargeMeshInFewLaunches) {
  GOKU_REQUIRE_DATA();
  if (context_options().product != SparseProduct::fused) GTEST_SKIP() << "one run is enough";
  const auto wing = load("graphs/wing.graph");
  ptx::counts() = {};
  const Rewired result = rewire(Context({.device = Device::cuda}), wing.view());
  EXPECT_LE(ptx::counts().kernels, 1200);
  EXPECT_LE(ptx::counts().synchronizations, 80);
  EXPECT_EQ(result.report.rough_steps.size(), 3U);
  EXPECT_EQ(result.report.solver.fallback, "");
  const Rewired on_cpu = rewire(Context({.device = Device::cpu}), wing.view());
  EXPECT_TRUE(
      near(result.report.total_resistance->after, on_cpu.report.total_resistance->after, 0.02));
}

TEST(Activity, ALaterSolveReplaysTheGraphsOfTheFirst) {
  if (context_options().product != SparseProduct::fused) GTEST_SKIP() << "one run is enough";
  const TestGraph graph = grid(16, 16);
  LaplacianSolver solver(Context({.device = Device::cuda, .direct = false}), graph.view());
  const Matrix b = balanced_columns(graph.view(), 1, 1);
  const auto solve = [&] {
    ptx::counts() = {};
    const Solution found = solver.solve(b.view());
    return std::pair(found.x.values, ptx::counts());
  };
  const auto [x, first] = solve();
  const auto [again, later] = solve();
  EXPECT_EQ(again, x);
  EXPECT_LT(later.allocations + 10, first.allocations);
  EXPECT_LT(later.kernels - later.replayed_kernels, first.kernels - first.replayed_kernels);

  solver.set_weights(std::vector(graph.edges(), 2.0));
  std::vector<double> doubled = solve().first;
  for (double& value : doubled) value *= 2;
  EXPECT_TRUE(near(doubled, x, 0, 1e-6));
}

TEST(Activity, ADeviceGraphIsDiagnosedAsTheCpuDoes) {
  const TestGraph graph = barbell(5);
  const std::vector<Id> labels = {0, 0, 0, 0, 0, 1, 1, 1, 1, 1};
  const auto sources = to_device(graph.sources);
  const auto targets = to_device(graph.targets);
  const auto classes = to_device(labels);
  const Diagnosis found = diagnose(
      Context(), DeviceGraphView{graph.nodes, graph.edges(), sources.data(), targets.data()},
      {.labels = classes.data()});
  EXPECT_EQ(found.diameter, 3);
  EXPECT_TRUE(near(found.homophily.value_or(0), 20.0 / 21, 1e-12));
  EXPECT_TRUE(found.solver.fallback.starts_with("the host"));
}

// Two solves that differ only in their tolerance show what each further iteration costs.
TEST(Activity, AnIterationAllocatesNothingAndTakesFewLaunchesAndReads) {
  struct Budget {
    TestGraph graph;
    double launches;
    double reads;
  };
  // The expander needs only a Jacobi preconditioner. The grid needs multigrid, with one level
  // between the grid itself and the dense coarsest level.
  for (const auto& [graph, launches, reads] :
       {Budget{random_connected(100, 900, 1), 4, 0.25}, Budget{grid(24, 24), 36, 0.5}}) {
    const LaplacianSolver solver(Context({.device = Device::cuda, .direct = false}), graph.view());
    const Matrix b = balanced_columns(graph.view(), 1, 1);
    const auto solve = [&](double tolerance) {
      ptx::counts() = {};
      const int iterations = solver.solve(b.view(), {tolerance}).iterations;
      return std::pair(iterations, ptx::counts());
    };
    solve(0.1);  // Scratch memory grows once.
    const auto [few, short_run] = solve(1e-2);
    const auto [many, long_run] = solve(1e-9);
    // Either run may overshoot its last check.
    const double further = many - few + 3;
    ASSERT_GT(many, few + 6);
    EXPECT_EQ(long_run.allocations, short_run.allocations);
    EXPECT_LE(double(long_run.kernels - short_run.kernels), launches * further);
    EXPECT_LE(double(long_run.copies_to_host - short_run.copies_to_host), reads * further);
  }
}

}  // namespace
}  // namespace goku::test
