// Device memory as the runtime sees it.

#include <cuda_runtime_api.h>

#include <optional>

#include "api/engine.hpp"
#include "cli/generate/generate.hpp"
#include "goku/goku.hpp"
#include "tests/ptx/memory.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/graphs.hpp"
#include "tests/support/platform.hpp"
#include "tests/support/tools.hpp"

namespace goku::test {
namespace {

// The stand-ins abort at a free or a handle's destruction on another GPU.
TEST(DeviceMemory, IsFreedOnItsOwnGpuWhicheverIsCurrent) {
  const std::int64_t before = ptx::allocated_bytes();
  const TestGraph graph = grid(12, 12);
  ASSERT_EQ(cudaSetDevice(1), cudaSuccess);
  {
    const Context context({.device = Device::cuda, .product = SparseProduct::cusparse});
    const LaplacianSolver solver(context, graph.view());
    EXPECT_LE(solver.solve(balanced_columns(graph.view(), 1, 1).view()).residual, 1e-8);
    ASSERT_EQ(cudaSetDevice(0), cudaSuccess);
    EXPECT_TRUE(refuses<DeviceError>([&] { fiedler(context, graph.view()); }, "belongs to GPU 1"));
    EXPECT_GT(ptx::allocated_bytes(), before);
  }
  EXPECT_EQ(ptx::allocated_bytes(), before);
  EXPECT_EQ(ptx::current_gpu(), 0);
}

TEST(DeviceMemory, HoldsALeanRewiringInAHundredBytesAnEdgeAndFourHundredANode) {
  const bool full = !is_slow();
  const Id n = full ? 3000 : 200;
  const TestGraph clusters = side_by_side({random_connected(n / 2, Index{8} * n, 1),
                                           random_connected(n / 2, Index{8} * n, 2)})
                                 .add(0, n - 1);
  std::vector<TestGraph> graphs{clusters, grid(full ? 90 : 22, full ? 90 : 22)};
  if (full) {
    graphs.push_back(copy_of(generate::rmat(12, 50'000, 1).view()));
    graphs.push_back(copy_of(generate::block_model(4000, 10, 50'000, 0.002, 0, 1).view()));
    graphs.push_back(weighted(grid(60, 60), 1e6, 1));
    graphs.push_back(random_connected(9000, 11'000, 1));
  }
  // cuSOLVER's inverse has this workspace at any size, and the plan leaves it out.
  ptx::settings().uncounted_bytes = 65'536 * sizeof(double);
  const std::shared_ptr<void> restore(nullptr, [](void*) { ptx::settings().uncounted_bytes = 0; });
  for (const TestGraph& graph : graphs) {
    const Index limit =
        100 * graph.edges() + Index{graph.weights[0] == 1 ? 400 : 500} * graph.nodes;
    ptx::counts() = {};
    const Rewired result =
        rewire(Context({.device = Device::cuda, .memory_limit = std::size_t(limit)}), graph.view());
    // Beyond the limit, an edge has 16 bytes of arguments and 32 of results. The other 70,000 bytes
    // are for a dense inverse of 64 nodes.
    EXPECT_LE(ptx::counts().peak_bytes, limit + 48 * graph.edges() + 70'000) << graph.nodes;
    EXPECT_EQ(result.graph.edges(), graph.edges());
    if (!full) {
      EXPECT_LT(reference::total_resistance(result.graph.view()),
                reference::total_resistance(graph.view()));
    }
  }
}

// Each of these components would take half a megabyte of cuSOLVER's workspace.
TEST(DeviceMemory, HoldsCusolversWorkspaceWithinTheLimit) {
  const TestGraph graph = side_by_side(std::vector(600, path(3)));
  const auto run = [&](std::size_t limit) {
    ptx::counts() = {};
    const Context context({.device = Device::cuda, .memory_limit = limit});
    EXPECT_TRUE(
        near(fiedler(context, graph.view()).component_eigenvalues, std::vector(600, 1.0), 1e-9));
    return ptx::counts().peak_bytes;
  };
  EXPECT_LE(run(4'000'000), 4'000'000);
  EXPECT_LE(run(0), 270'000'000);
  EXPECT_TRUE(refuses<DeviceError>(
      [] { fiedler(Context({.device = Device::cuda, .memory_limit = 100'000}), path(3).view()); },
      "cuSOLVER's eigensolver needs about"));
}

TEST(DeviceMemory, GoesBackOnRequestAndOnlyThenWaitsForOtherStreams) {
  const std::int64_t before = ptx::allocated_bytes();
  const Context context({.device = Device::cuda});
  ptx::counts() = {};
  fiedler(context, grid(9, 9).view());
  context.engine()->release_memory(false);
  EXPECT_EQ(ptx::counts().waits_for_all_streams, 0);
  // The counter of blocks that have ended stays.
  EXPECT_LE(ptx::allocated_bytes(), before + 4);
  context.release_memory();
  EXPECT_GT(ptx::counts().waits_for_all_streams, 0);
  EXPECT_TRUE(near(fiedler(context, path(2).view()).eigenvalue, 2, 1e-12));
}

TEST(DeviceMemory, ThatRunsOutLeadsToTheLeanPlanAndThenToAnError) {
  const TestGraph graph = grid(18, 18);
  const auto rewire_within = [&](std::int64_t bytes) {
    ptx::settings().free_bytes = ptx::allocated_bytes() + bytes;
    const std::shared_ptr<void> restore(nullptr,
                                        [](void*) { ptx::settings().free_bytes = INT64_MAX; });
    return rewire(Context({.device = Device::cuda}), graph.view());
  };
  // The dense inverse of 324 nodes alone takes 840 kB.
  const Rewired result = rewire_within(800'000);
  EXPECT_TRUE(result.report.solver.fallback.find("the GPU ran out") != std::string::npos);
  EXPECT_EQ(result.graph.edges(), graph.edges());
  EXPECT_FALSE(result.report.unchanged);
  EXPECT_TRUE(refuses<DeviceError>([&] { rewire_within(20'000); }, "allocating"));
}

}  // namespace
}  // namespace goku::test
