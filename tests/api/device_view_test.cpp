#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>

#include "api/arcs.hpp"
#include "goku/goku.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/device.hpp"
#include "tests/support/graphs.hpp"
#include "tests/support/platform.hpp"
#include "tests/support/tools.hpp"

namespace goku::test {
namespace {

/// A graph in device memory, with ids of type I.
template <class I>
struct DeviceCopy {
  DeviceArray<I> sources;
  DeviceArray<I> targets;
  DeviceArray<double> weights;
  DeviceArray<float> features;
  DeviceGraphView view;

  explicit DeviceCopy(const TestGraph& graph)
      : sources(to_device(std::vector<I>(graph.sources.begin(), graph.sources.end()))),
        targets(to_device(std::vector<I>(graph.targets.begin(), graph.targets.end()))),
        weights(to_device(graph.weights)),
        features(to_device(graph.features)),
        view{graph.nodes,    graph.edges(),  sources.data(),
             targets.data(), weights.data(), {graph.feature_columns, features.data()}} {}
};

TEST(DeviceViews, TakeCompressedRowsAndBatches) {
  const auto offsets = to_device<Id>({0, 1, 2, 2, 3, 3});
  const auto columns = to_device<Id>({1, 2, 4});
  const auto graphs = to_device<Index>({0, 3, 5});
  const auto span_of = [](const auto& array) { return std::span(array.data(), array.size()); };
  const DeviceBatchView batch = batch_view(
      compressed_view<Memory::device>(span_of(offsets), span_of(columns)), span_of(graphs));
  EXPECT_TRUE(near(to_host(total_resistance(make_context(), batch).values), {4, 1}, 1e-12));
  EXPECT_TRUE(near(to_host(fiedler(make_context(), batch).eigenvalues.values), {1, 2}, 1e-12));
}

/// Expects every call to come on one stream, and every block to come back with its size.
class Ledger final : public DeviceAllocator {
 public:
  explicit Ledger(Stream stream) : stream_(stream) {}

  void* allocate(std::size_t bytes, Stream stream) override {
    EXPECT_EQ(stream, stream_);
    EXPECT_GT(bytes, 0U);
    if (allocations++ >= fail_at && failures > 0) {
      --failures;
      throw DeviceError("the ledger is out of memory");
    }
    void* memory = device_allocate(bytes, stream);
    live[memory] = bytes;
    peak = std::max(peak, used += bytes);
    return memory;
  }
  void deallocate(void* memory, std::size_t bytes, Stream stream) noexcept override {
    EXPECT_EQ(stream, stream_);
    EXPECT_EQ(live[memory], bytes);
    live.erase(memory);
    used -= bytes;
    device_free(memory, stream);
  }

  std::map<void*, std::size_t> live;
  std::size_t used = 0;
  std::size_t peak = 0;
  Index allocations = 0;
  /// From this allocation on, so many `failures` of them fail.
  Index fail_at = 0;
  Index failures = 0;

 private:
  Stream stream_;
};

class DeviceView : public testing::Test {
 protected:
  TestGraph graph = with_features(shuffled(weighted(grid(5, 8), 4, 1), 2), 5, 3);
  std::shared_ptr<CUstream_st> stream = make_stream();
  std::shared_ptr<Ledger> ledger = std::make_shared<Ledger>(stream.get());

  [[nodiscard]] Context callers_context(std::size_t memory_limit = 0) const {
    ContextOptions options = context_options();
    options.memory_limit = memory_limit;
    options.stream = stream.get();
    options.allocator = ledger;
    return Context(options);
  }
};

TEST_F(DeviceView, GivesTheBitsOfAHostViewForBothIdTypes) {
  GOKU_REQUIRE_REPEATS();
  const Context context = make_context();
  const Rewired expected = rewire(context, graph.view());
  ASSERT_FALSE(expected.report.unchanged);
  const DeviceCopy<std::int32_t> narrow(graph);
  const DeviceCopy<std::int64_t> wide(graph);
  EXPECT_TRUE(same_graph(to_host(rewire(context, narrow.view).graph), expected.graph));
  EXPECT_TRUE(same_graph(to_host(rewire(context, wide.view).graph), expected.graph));
  EXPECT_EQ(to_host(narrow.sources), graph.sources);
  EXPECT_EQ(to_host(narrow.weights), graph.weights);
}

TEST_F(DeviceView, GivesTheReferencesLaplacian) {
  const SparseMatrix expected = laplacian(Context({.device = Device::reference}), graph.view());
  const auto actual = laplacian(make_context(), DeviceCopy<std::int64_t>(graph).view);
  EXPECT_EQ(to_host(actual.offsets), expected.offsets);
  EXPECT_EQ(to_host(actual.indices), expected.indices);
  EXPECT_TRUE(near(to_host(actual.values), expected.values, 1e-14));
}

TEST_F(DeviceView, UsesTheCallersAllocatorAndStreamAndOutlivesItsContext) {
  GOKU_REQUIRE_REPEATS();
  const DeviceCopy<Id> copy(graph);
  {
    const DeviceRewired result = rewire(callers_context(), copy.view);
    EXPECT_TRUE(ledger->live.contains(result.graph.weights.data()));
    EXPECT_EQ(ledger->live.size(), 6U) << "only the graph's four arrays, types and steps remain";
    EXPECT_TRUE(same_graph(to_host(result.graph), rewire(make_context(), graph.view()).graph));
  }
  EXPECT_TRUE(ledger->live.empty());
}

TEST_F(DeviceView, StaysWithinThePredictedMemory) {
  const Id side = scaled(600, 26);
  graph = grid(side, side);
  // The sums of blocks and the coarsest level's dense inverse do not grow with the graph.
  const std::size_t fixed = is_slow() ? 60'000 : 4'000'000;
  for (const Index per_node : {800, 600}) {
    const std::size_t predicted = 200 * graph.edges() + per_node * graph.nodes;
    ledger->peak = 0;
    rewire(callers_context(predicted), DeviceCopy<Id>(graph).view, {.verify = false});
    EXPECT_LE(ledger->peak, predicted + fixed) << per_node;
    EXPECT_GT(ledger->peak, predicted / 3) << per_node;
  }
}

TEST_F(DeviceView, LeaksNothingAndRecoversWhenMemoryRunsOut) {
  GOKU_REQUIRE_REPEATS();
  const DeviceCopy<Id> copy(graph);
  const Graph expected = to_host(rewire(callers_context(), copy.view).graph);
  const Index needed = ledger->allocations;
  {
    const Context context = callers_context();
    for (const Index place : {Index{0}, needed / 7, needed / 2}) {
      // The second failure is that of the try with the lean plan.
      ledger->fail_at = ledger->allocations + place;
      ledger->failures = 2;
      EXPECT_TRUE(refuses<DeviceError>([&] { rewire(context, copy.view); }, "ledger")) << place;
      EXPECT_EQ(ledger->failures, 0);
    }
    EXPECT_TRUE(same_graph(to_host(rewire(context, copy.view).graph), expected));
  }
  EXPECT_TRUE(ledger->live.empty());
}

TEST_F(DeviceView, GivesTheBitsOfAHostViewInEveryTool) {
  GOKU_REQUIRE_REPEATS();
  const DeviceCopy<std::int64_t> copy(graph);
  const Context context = callers_context();
  const Matrix b = balanced_columns(graph.view(), 1, 1);
  const auto device_b = to_device(b.values);
  const PairsView pairs{3, graph.sources.data(), graph.targets.data()};
  const DevicePairsView device_pairs{3, copy.view.sources, copy.view.targets};

  const LaplacianSolver solver(context, graph.view());
  const DeviceLaplacianSolver device_solver(context, copy.view);
  EXPECT_EQ(to_host(device_solver.solve({b.rows, 1, device_b.data()}).x.values),
            solver.solve(b.view()).x.values);
  EXPECT_EQ(to_host(device_solver.resistances(device_pairs)), solver.resistances(pairs));
  EXPECT_EQ(to_host(DeviceResistanceSketch(context, copy.view, {0.4}).resistances(device_pairs)),
            ResistanceSketch(context, graph.view(), {0.4}).resistances(pairs));
  EXPECT_EQ(to_host(fiedler(context, copy.view).vectors.values),
            fiedler(context, graph.view()).vectors.values);
  EXPECT_EQ(to_host(effective_resistance(context, copy.view).values),
            effective_resistance(context, graph.view()).values);
  const DeviceSparsified sample = sparsify(context, copy.view, {.edges = 50});
  const Graph expected = sparsify(context, graph.view(), {.edges = 50}).graph;
  EXPECT_TRUE(same_graph(to_host(sample.graph), expected));
  EXPECT_EQ(likelihood(context, sample.graph.view(), copy.view).log_likelihood,
            likelihood(context, expected.view(), graph.view()).log_likelihood);

  const std::vector<Id> labels(graph.nodes);
  EXPECT_EQ(compare(context, copy.view, copy.view, {to_device(labels).data()}).after.homophily,
            1.0);
  EXPECT_TRUE(
      refuses([&] { compare(context, copy.view, copy.view, {labels.data()}); }, "`labels`"));
}

TEST_F(DeviceView, TakesGroundFixedNodesAndNewWeights) {
  const Context context = callers_context();
  const auto ground = random_values(graph.nodes, 0, 2, 1);
  const auto b = random_values(graph.nodes, -1, 1, 2);
  const auto weights = random_values(graph.edges(), 1, 3, 3);
  const std::vector<Id> fixed{17, 3};
  const std::vector<double> values{4, -2};
  const auto device_ground = to_device(ground);
  const auto device_fixed = to_device(fixed);
  const auto device_values = to_device(values);
  const auto device_b = to_device(b);
  const DeviceCopy<Id> copy(graph);
  DeviceLaplacianSolver solver(context, copy.view, {device_ground.data(), device_fixed.data(), 2});
  const auto solve = [&](const double* at_fixed) {
    return to_host(
        solver.solve({graph.nodes, 1, device_b.data()}, {.tolerance = 1e-11, .values = at_fixed})
            .x.values);
  };
  const auto expected = [&] {
    return LaplacianSolver(reference_context(), graph.view(), {ground.data(), fixed.data(), 2})
        .solve({graph.nodes, 1, b.data()}, {.values = values.data()})
        .x.values;
  };
  EXPECT_TRUE(near(solve(device_values.data()), expected(), 1e-8));
  graph.weights = weights;
  EXPECT_EQ(solver.set_weights(std::span(to_device(weights).data(), weights.size())).setups, 0);
  EXPECT_TRUE(near(solve(device_values.data()), expected(), 1e-8));

  const auto set_up = [&](const Boundary& boundary) {
    (void)DeviceLaplacianSolver(context, copy.view, boundary);
  };
  EXPECT_TRUE(refuses([&] { set_up({ground.data()}); }, "`ground`"));
  EXPECT_TRUE(refuses([&] { set_up({nullptr, fixed.data(), 2}); }, "`fixed`"));
  EXPECT_TRUE(refuses([&] { solve(values.data()); }, "`values`"));
  EXPECT_TRUE(refuses([&] { solver.set_weights(weights); }, "`weights`"));
}

TEST_F(DeviceView, TakesAMass) {
  const DeviceCopy<Id> copy(graph);
  const auto mass = random_values(graph.nodes, 1, 3, 1);
  const auto device_mass = to_device(mass);
  FiedlerOptions options{.count = 3, .tolerance = 1e-9, .mass = mass.data()};
  const Eigenpairs expected = fiedler(reference_context(), graph.view(), options);
  EXPECT_TRUE(refuses([&] { fiedler(make_context(), copy.view, options); }, "`mass`"));
  options.mass = device_mass.data();
  const auto found = fiedler(make_context(), copy.view, options);
  EXPECT_TRUE(near(found.eigenvalues, expected.eigenvalues, 1e-8));
  EXPECT_TRUE(near(to_host(found.vectors.values), expected.vectors.values, 0, 1e-5));
}

TEST_F(DeviceView, NamesAnArrayThatIsOnTheHost) {
  DeviceCopy<Id> copy(graph);
  copy.view.targets = graph.targets.data();
  EXPECT_TRUE(refuses([&] { rewire(make_context(), copy.view); }, "`targets`"));
}

TEST_F(DeviceView, NamesABadEdge) {
  graph.add(3, 40);
  EXPECT_TRUE(refuses([&] { rewire(make_context(), DeviceCopy<Id>(graph).view); }, "(3, 40)"));
}

TEST_F(DeviceView, MayBeEmpty) {
  const DeviceRewired result = rewire(make_context(), DeviceGraphView{3});
  EXPECT_EQ(result.graph.nodes, 3);
  EXPECT_EQ(result.graph.edges(), 0);
}

TEST(DeviceViews, GetTheirArcsOnTheDevice) {
  TestGraph graph = shuffled(weighted(barbell(6), 4, 1).add(3, 3, 2).add(1, 0, 0.5), 1);
  graph.duplicates = Duplicates::sum;
  const auto sources = to_device(graph.sources);
  const auto targets = to_device(graph.targets);
  const auto weights = to_device(graph.weights);
  DeviceGraphView view{graph.nodes, graph.edges(), sources.data(), targets.data(), weights.data()};
  view.duplicates = graph.duplicates;
  const Context context = make_context();
  const DeviceGraph result = rewire(context, view).graph;
  const Graph on_host{result.nodes, to_host(result.sources), to_host(result.targets),
                      to_host(result.weights), to_host(result.origins)};
  for (const ArcRule rule : {ArcRule::both_directions, ArcRule::own_columns}) {
    const Arcs found = detail::list_arcs(context, view, MadeGraph::of(result), rule);
    const Arcs expected =
        detail::list_arcs(reference_context(), graph.view(), MadeGraph::of(on_host), rule);
    const auto items = [](const auto& array) {
      return std::vector(array.data(), array.data() + array.size());
    };
    EXPECT_EQ(to_host(found.edge_index), items(expected.edge_index));
    EXPECT_EQ(to_host(found.weights), items(expected.weights));
    EXPECT_EQ(to_host(found.origins), items(expected.origins));
  }
}

}  // namespace
}  // namespace goku::test
