// The calls on a partitioned graph, against one process's code and the reference. Every rank runs
// every test, and none returns early, which would leave the others waiting.

#include "goku/partition.hpp"

#include <numeric>

#include "analysis/resistance/local_resistances.hpp"
#include "graph/input.hpp"
#include "graph/similarity.hpp"
#include "partition/densify.hpp"
#include "partition/input.hpp"
#include "partition/sample.hpp"
#include "partition/similarity.hpp"
#include "sparsify/sample.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/graphs.hpp"
#include "tests/support/promises.hpp"

namespace goku::test {
namespace {

namespace parted = cpu::partition;

/// The ranks' values, end to end, on every rank.
template <class T>
std::vector<T> from_all(const std::vector<T>& own) {
  int ranks = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int bytes = int(own.size() * sizeof(T));
  std::vector<int> counts(ranks);
  MPI_Allgather(&bytes, 1, MPI_INT, counts.data(), 1, MPI_INT, MPI_COMM_WORLD);
  std::vector<int> starts(ranks + 1);
  std::partial_sum(counts.begin(), counts.end(), starts.begin() + 1);
  std::vector<T> all(starts.back() / sizeof(T));
  MPI_Allgatherv(own.data(), bytes, MPI_BYTE, all.data(), counts.data(), starts.data(), MPI_BYTE,
                 MPI_COMM_WORLD);
  return all;
}

Graph from_all(const Graph& own) {
  return {own.nodes, from_all(own.sources), from_all(own.targets), from_all(own.weights),
          from_all(own.origins)};
}

class Partitioned : public testing::Test {
 protected:
  /// The shares are uneven. Among several ranks, rank 0 has no edges and the last no features.
  mpi::GraphShare share_of(const TestGraph& graph) {
    const auto cut = [&](Index count, int rank, int skipped) {
      return group.size() == 1 ? count * rank
                               : count * square(std::clamp(rank - skipped, 0, group.size() - 1)) /
                                     square(group.size() - 1);
    };
    const Index first = cut(graph.edges(), group.rank(), 1);
    const Index row = cut(graph.nodes, group.rank(), 0);
    GraphView view = graph.view();
    view.edges = cut(graph.edges(), group.rank() + 1, 1) - first;
    view.sources = graph.sources.data() + first;
    view.targets = graph.targets.data() + first;
    view.weights = graph.weights.data() + first;
    if (graph.feature_columns > 0)
      view.features.values = graph.features.data() + row * graph.feature_columns;
    return {view, cut(graph.nodes, group.rank() + 1, 0) - row};
  }

  Rewired rewired(const TestGraph& graph, const RewireOptions& options = {},
                  const mpi::PartitionOptions& partition = {}) {
    Rewired result = mpi::rewire(group, share_of(graph), options, partition);
    result.graph = from_all(result.graph);
    return result;
  }

  mpi::Group group{MPI_COMM_WORLD};
  Context alone{{.device = Device::cpu, .threads = 1}};
};

TEST_F(Partitioned, KeepsThePromisesAndLowersTheTrueTotalResistance) {
  // Only the last graph is large enough for local resistances.
  for (const TestGraph& graph :
       {with_features(weighted(grid(4, 50), 100, 1), 5, 1),
        shuffled(side_by_side({grid(3, 50), TestGraph{7}, clique(4), path(40), path(2)}), 2),
        grid(160, 160)}) {
    const Rewired result = rewired(graph);
    EXPECT_FALSE(result.report.unchanged);
    EXPECT_TRUE(keeps_promises(graph.view(), result, graph.edges()));
    EXPECT_TRUE(is_spread(graph.view(), result.graph.view(), result.report.largest_degree_gain));
    const double after = total_resistance(alone, result.graph.view(), {.error = 0.02}).value;
    EXPECT_LT(after, 0.9 * total_resistance(alone, graph.view(), {.error = 0}).value);
    EXPECT_NEAR(result.report.total_resistance->after, after, 0.5 * after);
  }
}

TEST_F(Partitioned, KeepsThePromisesAndRepeatsWithScotch) {
  const TestGraph graph = with_features(shuffled(random_connected(300, 1500, 1), 1), 5, 1);
  const RewireOptions options{.seed = 3, .verify = false};
  const Rewired result = rewired(graph, options, {.scotch = true});
  EXPECT_TRUE(keeps_promises(graph.view(), result, graph.edges()));
  EXPECT_GT(result.report.added, 0);
  EXPECT_TRUE(same_graph(result.graph, rewired(graph, options, {.scotch = true}).graph));
}

TEST_F(Partitioned, TakesAwkwardGraphsAndAnyBudget) {
  for (const auto& [name, graph] : awkward_graphs()) {
    SCOPED_TRACE(name);
    const RewireOptions options{.alpha = graph.edges() / 2 + 1, .beta = 0.7, .verify = false};
    const Rewired result = rewired(graph, options);
    const Rewired expected = rewire(alone, graph.view(), options);
    EXPECT_TRUE(keeps_promises(graph.view(), result, expected.graph.edges()));
    EXPECT_EQ(result.report.components, expected.report.components);
  }
}

TEST_F(Partitioned, ReturnsAStarUnchanged) {
  TestGraph graph = star(30);
  std::ranges::fill(graph.weights, 3);
  const Rewired result = rewired(graph);
  EXPECT_TRUE(result.report.unchanged);
  EXPECT_EQ(result.graph.weights, graph.weights);
}

TEST_F(Partitioned, MergesRepeatsAcrossRanksByEachRule) {
  TestGraph graph = weighted(random_scattered(40, 60, 1), 10, 1);
  for (Index e = 0; e < 60; e += 2) graph.add(graph.targets[e], graph.sources[e], double(e % 3));
  graph.add(graph.sources[0], graph.targets[0], 7).add(5, 5, -1);
  EXPECT_TRUE(refuses([&] { mpi::rewire(group, share_of(graph)); }, "more than once"));
  for (const Duplicates rule :
       {Duplicates::max, Duplicates::min, Duplicates::sum, Duplicates::mean, Duplicates::first}) {
    graph.duplicates = rule;
    const Resistances found = mpi::effective_resistance(group, share_of(graph), {.error = 0.5});
    const Resistances expected =
        effective_resistance(Context({.device = Device::reference}), graph.view());
    EXPECT_TRUE(same_graph(from_all(found.graph), expected.graph)) << name(rule);
    EXPECT_EQ(found.warnings, expected.warnings);
  }
}

// The bridge carries 1e-4 of the residual's square, so a solve that stops early would miss it.
TEST_F(Partitioned, ResistancesHaveTheirErrorAndSeeAWeakCut) {
  TestGraph graph =
      side_by_side({random_connected(300, 2400, 1), random_connected(300, 2400, 2), path(3)});
  graph.add(0, 599, 1e-3);
  for (double& w : graph.weights) w *= 1e40;
  const Resistances exact = effective_resistance(alone, graph.view(), {.error = 0});
  const Resistances found = mpi::effective_resistance(group, share_of(graph), {.error = 0.05});
  const std::vector<double> values = from_all(found.values);
  EXPECT_LE(rms_relative_error(values, exact.values), 0.05);
  EXPECT_NEAR(found.estimated_error, rms_relative_error(values, exact.values), 0.02);
  const auto bridge = std::ranges::max_element(exact.values) - exact.values.begin();
  EXPECT_NEAR(values[bridge] / 1e-37, 1, 0.1);

  const TotalResistance total = mpi::total_resistance(group, share_of(graph), {.error = 0.2});
  EXPECT_NEAR(total.value, total_resistance(alone, graph.view(), {.error = 0}).value,
              3 * total.standard_error);
  EXPECT_LE(total.standard_error, 0.2 * total.value);
}

TEST_F(Partitioned, OneRanksErrorEndsTheCallOnAll) {
  const bool is_last = group.rank() == group.size() - 1;
  TestGraph graph = grid(12, 12);
  for (int patience : {1, 3, 9, 20}) {
    const mpi::PartitionOptions partition{
        .progress = [&](const Progress&) { return !is_last || --patience > 0; }};
    EXPECT_TRUE(refuses<CancelledError>([&] { rewired(graph, {}, partition); }, "cancelled"));
  }
  EXPECT_TRUE(refuses([&] { rewired(graph, {.method = Method::goku_paper}); }, "goku-paper"));
  EXPECT_TRUE(
      refuses([&] { mpi::effective_resistance(group, share_of(graph), {.error = 0}); }, "exact"));
  if (group.size() > 1) {
    EXPECT_TRUE(refuses([&] { rewired(graph, {.seed = Key(is_last)}); }, "the same work"));
  }
  graph.weights.back() = std::nan("");
  EXPECT_TRUE(refuses([&] { rewired(graph); }, "not finite"));
}

/// Single steps, whose results must be those of one process's code on the whole graph.
class PartitionedSteps : public Partitioned {
 protected:
  /// The values of all ranks' edges, in the order of the whole graph's.
  std::vector<double> in_order(const parted::Part& part, cpu::Buffer<double> values) {
    write_shares(input, part, cpu::filled<Index>(backend, values.size(), 0), &values);
    return from_all(download(backend, values));
  }

  TestGraph graph = with_features(weighted(random_scattered(500, 700, 1), 1.9, 1), 7, 1);
  cpu::Backend backend{{.threads = 1}};
  parted::Peers peers{*group.link(), backend};
  parted::PetscScope petsc{peers};
  parted::PartedInput input = read_shares(peers, share_of(graph).graph, {});
  cpu::Edges whole = read_input(backend, graph.view()).edges;
};

TEST_F(PartitionedSteps, FindTheSameLocalResistancesAndSimilarities) {
  const parted::Part& part = input.part;
  const auto local =
      local_resistances(backend, part.edges, [&](const auto& sums) { part.halo->complete(sums); });
  EXPECT_TRUE(
      near(in_order(part, local), download(backend, local_resistances(backend, whole)), 1e-12));

  const auto expected = download(
      backend,
      similarities(backend, read_features(backend, graph.view().features, graph.nodes), whole));
  mpi::GraphShare share = share_of(graph);
  const auto found = [&] {
    return in_order(
        part, parted::SharedFeatures(peers, share).similarities(part.edges, part.halo->nodes));
  };
  EXPECT_TRUE(near(found(), expected, 1e-12));
  std::vector<Id> offsets{0};
  std::vector<Id> indices;
  for (Index cell = 0; cell < share.feature_rows * 7; ++cell) {
    indices.push_back(Id(cell % 7 * 3));
    if (cell % 7 == 6) offsets.push_back(Id(cell + 1));
  }
  share.graph.features = {21, share.graph.features.values, offsets.data(), indices.data()};
  EXPECT_TRUE(near(found(), expected, 1e-12));
}

TEST_F(PartitionedSteps, SampleTheSameEdges) {
  const auto scores_of = [&](const cpu::Edges& edges) {
    return cpu::tabulate<double>(backend, edges.count(),
                                 [&](Index e) { return std::pow(edges.w[e], 6); });
  };
  const Index forest = graph.nodes - count_components(backend, whole);
  for (const Index count : {forest, forest + 40, Index{690}}) {
    const Random random{Key(count), Purpose::sparsify};
    const cpu::Edges expected = sample_edges(backend, whole, scores_of(whole), count, random).edges;
    parted::Part part = input.part;
    part.edges = sample_edges(part, scores_of(part.edges), count, random).edges;
    EXPECT_TRUE(near(in_order(part, part.edges.w), download(backend, expected.w), 1e-12));
  }
}

// Most pairs have one of five nodes, which fill up.
TEST_F(PartitionedSteps, ChooseTheSameCandidates) {
  const Random random{1, Purpose::candidates};
  const cpu::PairCode code(graph.nodes);
  std::vector<parted::Candidate> all;
  std::vector<parted::Candidate> own;
  for (Key i = 0; i < 900; ++i) {
    const Id u = Id(i % 4 == 0 ? i / 4 : i % 5);
    all.push_back({ordered_bits(random.uniform(i)), 1, u, Id(250 + i % 249)});
    if (Index(i) % group.size() == group.rank()) own.push_back(all.back());
  }
  const auto room_for = [&](Index nodes) {
    return cpu::Room{cpu::filled<Id>(backend, nodes, 1), cpu::filled<Id>(backend, nodes, 0)};
  };
  for (const Index wanted : {30, 900}) {
    const auto taken = choose_spread(
        backend, room_for(graph.nodes),
        cpu::tabulate<Key>(backend, 900, [&](Index i) { return code.pack(all[i].u, all[i].v); }),
        cpu::tabulate<Key>(backend, 900, [&](Index i) { return all[i].key; }), wanted);
    std::vector<Key> expected;
    for (const Id i : download(backend, taken)) expected.push_back(all[i].key);
    std::vector<Key> found;
    for (const parted::Candidate& pair :
         from_all(choose_spread(input.part, room_for(input.part.owned()),
                                upload(backend, own.data(), std::ssize(own)), wanted))) {
      found.push_back(pair.key);
    }
    std::ranges::sort(expected);
    std::ranges::sort(found);
    EXPECT_EQ(found, expected);
  }
}

TEST_F(PartitionedSteps, CountEdgesBeyond32Bits) {
  constexpr Index kMany = 3'000'000'001;
  EXPECT_EQ(peers.count(kMany), kMany * group.size());
  EXPECT_EQ(Index(peers.partial_sums(kMany).back()), kMany * group.size());
}

}  // namespace
}  // namespace goku::test
