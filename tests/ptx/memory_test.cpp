// Device memory as the runtime sees it.

#include <cuda_runtime_api.h>

#include <optional>

#include "goku/goku.hpp"
#include "tests/ptx/memory.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/graphs.hpp"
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

}  // namespace
}  // namespace goku::test
