// Every rank runs every test. None returns early, which would leave the others waiting.

#include "goku/mpi.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/graphs.hpp"

namespace goku::test {
namespace {

class OnRanks : public testing::Test {
 protected:
  // Ranks share sketches, and a factor would need none.
  ContextOptions options{.device = Device::cpu, .threads = 1, .direct = false};
  mpi::Group group{MPI_COMM_WORLD};
  Context shared = group.context(options);
  Context alone{options};
  bool last = group.rank() == group.size() - 1;
};

TEST_F(OnRanks, AGraphGetsWhatItDoesAlone) {
  // The last needs fp64.
  for (const TestGraph& graph :
       {grid(30, 40), random_scattered(900, 1500, 1), path(3), weighted(grid(25, 25), 1e9, 2)}) {
    const GraphView view = graph.view();
    const Rewired rewired = group.run([&] { return rewire(shared, view); });
    EXPECT_TRUE(same_graph(rewired.graph, rewire(alone, view).graph, 1e-9));
    for (const double error : {0.2, 0.03}) {
      const auto found =
          group.run([&] { return effective_resistance(shared, view, {.error = error}); });
      const auto expected = effective_resistance(alone, view, {.error = error});
      EXPECT_EQ(found.projections, expected.projections);
      EXPECT_TRUE(near(found.values, expected.values, 1e-9));
      EXPECT_LE(
          rms_relative_error(found.values, effective_resistance(alone, view, {.error = 0}).values),
          error);
    }
    EXPECT_EQ(group.run([&] { return total_resistance(shared, view); }).value,
              total_resistance(alone, view).value);
  }
}

TEST_F(OnRanks, EachGetsAFactorsExactResistances) {
  options.direct = true;
  const Context context = group.context(options);
  const auto found = group.run([&] { return effective_resistance(context, cycle(300).view()); });
  EXPECT_TRUE(near(found.values, std::vector(300, 299.0 / 300), 1e-12));
}

TEST_F(OnRanks, EachSolvesOnlyItsShare) {
  const TestGraph graph = grid(60, 60);
  double ticks = 0;
  options.progress = [&](const Progress&) { return ++ticks > 0; };
  const auto count = [&](const Context& context) {
    ticks = 0;
    group.run([&] { effective_resistance(context, graph.view(), {.error = 0.02}); });
    return ticks;
  };
  const double all = count(Context(options));
  EXPECT_LE(count(group.context(options)), all * (1.0 / group.size() + 0.1));
}

TEST_F(OnRanks, OneRanksErrorEndsTheCallOnAllAndLeavesThemUsable) {
  const TestGraph graph = grid(30, 40);
  int ticks = 0;
  int fatal = 0;
  options.progress = [&](const Progress&) { return !last || ++ticks != fatal; };
  const Context context = group.context(options);
  const auto call = [&] { group.run([&] { rewire(context, graph.view()); }); };
  call();
  int total = ticks;
  MPI_Bcast(&total, 1, MPI_INT, group.size() - 1, MPI_COMM_WORLD);
  for (fatal = total; fatal > 0; fatal -= 3) {
    ticks = 0;
    EXPECT_TRUE(refuses<CancelledError>(call, "cancelled")) << fatal;
  }
  call();
}

TEST_F(OnRanks, DifferentGraphsOrSeedsAreRefused) {
  if (group.size() == 1) GTEST_SKIP() << "one rank cannot differ";
  for (const TestGraph& other : {grid(40, 30), path(5), grid(30, 40)}) {
    const TestGraph graph = last ? other : grid(30, 40);
    const Key seed = last && other.targets == grid(30, 40).targets ? 1 : 0;
    EXPECT_TRUE(refuses([&] { group.run([&] { rewire(shared, graph.view(), {.seed = seed}); }); },
                        "not doing the same work"));
  }
  const ResistanceOptions own{.error = last ? 0.04 : 0.05};
  EXPECT_TRUE(
      refuses([&] { group.run([&] { effective_resistance(shared, grid(30, 40).view(), own); }); },
              "not doing the same work"));
}

TEST_F(OnRanks, ABatchIsReportedWhole) {
  const TestGraph graph = side_by_side({grid(20, 20 + group.rank()), last ? clique(4) : path(4)});
  const std::vector<Id> offsets{0, graph.nodes - 4, graph.nodes};
  const BatchView batch{graph.view(), 2, offsets.data()};
  const RewireOptions densify{.method = Method::goku_densify, .alpha = 1};
  const RewiredBatch out = group.run([&] { return rewire(shared, batch, densify); });
  EXPECT_TRUE(same_graph(out.graph, rewire(alone, batch, densify).graph));
  EXPECT_EQ(out.report.added, 2 * group.size() - 1);
  EXPECT_EQ(out.report.graphs_unchanged, 1);
}

TEST(DivideBatch, GoesByCostAndNotByCount) {
  using Cuts = std::vector<std::int64_t>;
  EXPECT_EQ(mpi::divide_batch({0, 10, 20, 30, 40, 50, 60}, 3), (Cuts{0, 2, 4, 6}));
  EXPECT_EQ(mpi::divide_batch({0, 200, 210, 220, 230, 240}, 2), (Cuts{0, 1, 5}));
  EXPECT_EQ(mpi::divide_batch({0, 5}, 3), (Cuts{0, 0, 1, 1}));
  EXPECT_EQ(mpi::divide_batch({0}, 2), (Cuts{0, 0, 0}));
  EXPECT_TRUE(refuses([] { mpi::divide_batch({0, 5, 3}, 2); }, "must rise"));
}

}  // namespace
}  // namespace goku::test
