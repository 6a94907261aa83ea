#include <cmath>
#include <cstdint>
#include <string>

#include "goku/goku.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/graphs.hpp"
#include "tests/support/platform.hpp"

namespace goku::test {
namespace {

class BadInput : public testing::Test {
 protected:
  Context context = make_context();
  Context reference = Context({.device = Device::reference});

  /// By the device under test and by the reference.
  testing::AssertionResult is_refused(const GraphView& graph, const std::string& words,
                                      const RewireOptions& options = {}) {
    if (auto by_device = refuses([&] { rewire(context, graph, options); }, words); !by_device) {
      return by_device;
    }
    return refuses([&] { rewire(reference, graph, options); }, words) << " (the reference)";
  }
};

TEST_F(BadInput, AnEndOutsideTheGraph) {
  EXPECT_TRUE(is_refused(path(3).add(1, 3).view(), "edge 2 (1, 3) names a node outside"));
  EXPECT_TRUE(is_refused(path(3).add(-1, 0).view(), "edge 2 (-1, 0) names a node outside"));
  EXPECT_TRUE(is_refused(TestGraph{0}.add(0, 0).view(), "edge 0 (0, 0)"));
  EXPECT_TRUE(refuses([&] { laplacian(context, path(3).add(3, 3).view()); }, "edge 2"));
}

TEST_F(BadInput, AWideIdIsNotCutToANarrowOne) {
  const std::int64_t source = 0;
  const std::int64_t target = (std::int64_t{1} << 32) + 1;
  EXPECT_TRUE(is_refused({2, 1, &source, &target}, "4294967297"));
}

TEST_F(BadInput, AWeightOutOfRange) {
  EXPECT_TRUE(is_refused(path(3).add(0, 2, NAN).view(), "not finite"));
  EXPECT_TRUE(is_refused(path(3).add(0, 2, INFINITY).view(), "not finite"));
  EXPECT_TRUE(is_refused(path(3).add(0, 2, -1).view(), "Laplacian"));
  EXPECT_TRUE(
      is_refused(TestGraph{3}.add(0, 1, 1e-99).add(0, 2, 1e-101).view(), "supported range"));
  EXPECT_TRUE(is_refused(path(3).add(0, 2, 1e101).view(), "supported range"));
}

TEST_F(BadInput, TheFirstOfManyIsNamed) {
  TestGraph graph = path(scaled(70'000, 1000));
  for (Index e = 257; e < graph.edges(); e += 3) graph.weights[e] = -1;
  EXPECT_TRUE(is_refused(graph.view(), "edge 257 "));
}

TEST_F(BadInput, CountsAndNullArrays) {
  EXPECT_TRUE(is_refused({-1}, "number of nodes"));
  EXPECT_TRUE(is_refused({kMaxCount + 1}, "number of nodes"));
  EXPECT_TRUE(is_refused({3, -1}, "number of edges"));
  EXPECT_TRUE(is_refused({3, 2}, "null"));
  EXPECT_TRUE(is_refused({.nodes = 3, .features = {-1}}, "feature columns"));
  EXPECT_TRUE(is_refused({.nodes = 3, .features = {2}}, "`values` is null"));
}

TEST_F(BadInput, AFeatureThatIsNotFinite) {
  for (const float value : {NAN, INFINITY}) {
    TestGraph graph = with_features(path(5), 33, 1);
    graph.features[3 * 33 + 32] = value;
    EXPECT_TRUE(is_refused(graph.view(), "row 3 of the features"));
  }
}

TEST_F(BadInput, MalformedSparseFeatures) {
  const TestGraph graph = path(3);
  const std::vector<float> values(4, 1);
  const auto is_malformed = [&](const std::vector<Id>& offsets, const std::vector<Id>& indices) {
    GraphView view = graph.view();
    view.features = {3, values.data(), offsets.data(), indices.data()};
    return is_refused(view, "of the sparse features is malformed");
  };
  EXPECT_TRUE(is_malformed({1, 2, 3, 4}, {0, 1, 0, 1}));
  EXPECT_TRUE(is_malformed({0, 2, 1, 4}, {0, 1, 0, 1}));
  EXPECT_TRUE(is_malformed({0, 2, 3, -1}, {0, 1, 0, 1}));
  EXPECT_TRUE(is_malformed({0, 2, 3, 4}, {1, 0, 0, 1}));
  EXPECT_TRUE(is_malformed({0, 2, 3, 4}, {1, 1, 0, 1}));
  EXPECT_TRUE(is_malformed({0, 2, 3, 4}, {0, 1, 3, 1}));
  EXPECT_TRUE(is_malformed({0, 2, 3, 4}, {0, 1, -1, 1}));
}

TEST_F(BadInput, Options) {
  const TestGraph graph = path(4);
  for (const double beta : {0.5, 1.01, -1.0, double{NAN}}) {
    EXPECT_TRUE(is_refused(graph.view(), "beta", {.beta = beta})) << beta;
  }
  EXPECT_TRUE(is_refused(graph.view(), "alpha", {.alpha = -1}));
  EXPECT_TRUE(is_refused(graph.view(), "alpha", {.alpha = INT64_MAX}));
  EXPECT_TRUE(refuses([] { return Context({.threads = -1}); }, "threads"));
  EXPECT_TRUE(refuses([] { return Context({.threads = 1025}); }, "threads"));
}

TEST_F(BadInput, DeviceArraysOnTheCpu) {
  const Context cpu({.device = Device::cpu});
  EXPECT_TRUE(refuses<DeviceError>([&] { rewire(cpu, DeviceGraphView{3}); }, "cuda context"));
  EXPECT_TRUE(refuses<DeviceError>([&] { laplacian(cpu, DeviceGraphView{3}); }, "cuda context"));
}

}  // namespace
}  // namespace goku::test
