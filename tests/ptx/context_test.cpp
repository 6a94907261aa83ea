// Which device a context takes, on machines that have and lack what it needs.

#include <cuda_runtime_api.h>

#include "goku/goku.hpp"
#include "tests/ptx/machine.hpp"
#include "tests/ptx/streams.hpp"
#include "tests/support/batches.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/device.hpp"
#include "tests/support/graphs.hpp"

namespace goku::test {
namespace {

class Machine : public testing::Test {
 protected:
  ~Machine() override { ptx::settings() = usual_; }

  /// The call is quick on any device, as nearly all of its edges are self-loops. But the cost
  /// estimate counts the listed edges, and so takes the call for a long one.
  static Device device_of_a_large_call(const Context& context) {
    TestGraph graph = path(3);
    graph.sources.resize(2'400'000, 0);
    graph.targets.resize(2'400'000, 0);
    graph.weights.resize(2'400'000, 1);
    EXPECT_TRUE(near(fiedler(context, graph.view()).eigenvalue, 1, 1e-9));
    return context.last_device();
  }

  /// `cuda` must fail with these words, and `auto` must take the CPU.
  static void expect_no_gpu(const std::string& words) {
    EXPECT_TRUE(refuses<DeviceError>([] { return Context({.device = Device::cuda}); }, words));
    const Context automatic;
    EXPECT_EQ(device_of_a_large_call(automatic), Device::cpu);
    EXPECT_EQ(automatic.device(), Device::cpu);
    EXPECT_TRUE(refuses<DeviceError>([&] { laplacian(automatic, DeviceGraphView{3}); }, words));
    EXPECT_EQ(cudaPeekAtLastError(), cudaSuccess);
  }

 private:
  ptx::Settings usual_ = ptx::settings();
};

TEST_F(Machine, AutoMakesNoCudaCallForSmallHostArrays) {
  const TestGraph graph = with_features(grid(30, 30), 4, 1);
  ptx::counts() = {};
  {
    const Context context;
    const Rewired rewired = rewire(context, graph.view());
    fiedler(context, graph.view(), {.count = 8});
    effective_resistance(context, graph.view(), {0});
    sparsify(context, graph.view(), {.edges = 1000});
    compare(context, graph.view(), rewired.graph.view());
    rewire(context, graph.view(), GtrOptions{.steps = 1});
    rewire(context, TestBatch(std::vector(2000, cycle(6))).view(), GtrOptions{.steps = 1});
    EXPECT_EQ(context.last_device(), Device::cpu);
  }
  EXPECT_EQ(ptx::counts().runtime_calls, 0);
}

// Together the graphs take over a second, but a GPU would rewire them one by one.
TEST_F(Machine, AutoKeepsManyGraphsThatAGpuWouldLoopOverOnTheCpu) {
  const TestBatch batch(std::vector(300, grid(5, 25)));
  ptx::counts() = {};
  rewire(Context(), batch.view(), FosrOptions{.steps = 15, .converged = true});
  EXPECT_EQ(ptx::counts().runtime_calls, 0);
}

// For these calls the CPU uses a sparse factor, or LASER's local search. A GPU has neither, and its
// work grows faster than the graph.
TEST_F(Machine, AutoKeepsOnTheCpuWhatAGpuWouldNeedMoreWorkFor) {
  const TestGraph mesh = grid(300, 300);
  const Context context;
  ptx::counts() = {};
  for (const double error : {0.0, 0.005}) {
    EXPECT_TRUE(effective_resistance(context, mesh.view(), {error}).exact);
    EXPECT_EQ(context.last_device(), Device::cpu);
  }
  EXPECT_TRUE(total_resistance(context, mesh.view(), {0}).exact);
  EXPECT_EQ(context.last_device(), Device::cpu);
  rewire(context, mesh.view(), LaserOptions{.radius = 2});
  EXPECT_EQ(context.last_device(), Device::cpu);
  rewire(context, TestBatch(std::vector(9, grid(100, 100))).view(), LaserOptions{.radius = 2});
  EXPECT_EQ(context.last_device(), Device::cpu);
  EXPECT_EQ(ptx::counts().allocations, 0);
}

TEST_F(Machine, RefusesAStreamThatIsBeingCapturedAndQueuesNothingOnIt) {
  cudaStream_t stream = nullptr;
  ASSERT_EQ(cudaStreamCreate(&stream), cudaSuccess);
  {
    const Context context({.stream = stream});
    stream->capturing = true;
    EXPECT_TRUE(refuses<DeviceError>([&] { laplacian(context, path(3).view()); }, "captured"));
    EXPECT_TRUE(refuses<DeviceError>([&] { return Context({.stream = stream}); }, "captured"));
    stream->capturing = false;
    EXPECT_EQ(laplacian(context, path(3).view()).values.size(), 7U);
  }
  EXPECT_EQ(cudaStreamDestroy(stream), cudaSuccess);
}

TEST_F(Machine, AutoGoesBySizeWhateverRanBefore) {
  ptx::settings().checks = false;
  const Context context;
  EXPECT_EQ(device_of_a_large_call(context), Device::cuda);
  ptx::counts() = {};
  fiedler(context, path(9).view());
  EXPECT_EQ(context.last_device(), Device::cpu);
  EXPECT_EQ(ptx::counts().runtime_calls, 0);
}

TEST_F(Machine, AutoHasAGpuForDeviceArraysAndACpuForWhatThatLacks) {
  const Context context;
  EXPECT_EQ(context.device(), Device::cuda);
  const auto ends = to_device<Id>({0, 1});
  const DeviceGraphView edge{2, 1, ends.data(), ends.data() + 1};
  EXPECT_EQ(to_host(laplacian(context, edge).values), (std::vector<double>{1, -1, -1, 1}));
  EXPECT_EQ(context.last_device(), Device::cuda);
  EXPECT_EQ(rewire(context, barbell(4).view(), SdrfOptions{.steps = 1}).report.added, 1);
  EXPECT_EQ(context.last_device(), Device::cpu);
  EXPECT_TRUE(refuses<DeviceError>([&] { rewire(context, edge, SdrfOptions{}); }, "host arrays"));
}

TEST_F(Machine, WithoutADriver) {
  ptx::settings().driver = 0;
  expect_no_gpu("driver is missing; install it");
}

TEST_F(Machine, WithAnOldDriver) {
  ptx::settings().driver = 11080;
  expect_no_gpu("supports CUDA 11.8, and goku was built with 1");
}

TEST_F(Machine, WithNoGpu) {
  ptx::settings().gpus = 0;
  expect_no_gpu("CUDA_VISIBLE_DEVICES");
}

TEST_F(Machine, WithAGpuBeforeTuring) {
  ptx::settings().compute_capability = 70;
  expect_no_gpu("7.0 is below 7.5");
}

TEST_F(Machine, WithAGpuThatTheBuildHasNoCodeFor) {
  ptx::settings().compute_capability = 86;
  ptx::settings().load_error = cudaErrorNoKernelImageForDevice;
  expect_no_gpu("-DCMAKE_CUDA_ARCHITECTURES=86");
}

TEST_F(Machine, WithADriverOlderThanThePtx) {
  ptx::settings().load_error = cudaErrorUnsupportedPtxVersion;
  expect_no_gpu("update the driver, or build goku again with -DCMAKE_CUDA_ARCHITECTURES=75");
}

}  // namespace
}  // namespace goku::test
