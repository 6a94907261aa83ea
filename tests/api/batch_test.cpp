#include <algorithm>

#include "goku/goku.hpp"
#include "tests/support/batches.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/platform.hpp"
#include "tests/support/promises.hpp"
#include "tests/support/tools.hpp"

namespace goku::test {
namespace {

/// Random weights leave no ties, so that any correct path draws the same edges.
std::vector<TestGraph> generic_graphs(Id count) {
  std::vector<TestGraph> graphs;
  for (Id i = 0; i < count; ++i) {
    const Id n = 5 + i * 7 % scaled(90, 22);
    const TestGraph shape =
        i % 3 == 2 ? random_scattered(n, n, i) : random_connected(n, n + n / 2, i);
    graphs.push_back(with_features(shuffled(weighted(shape, i % 5 == 4 ? 1e4 : 5, i), i), 3, i));
  }
  return graphs;
}

TEST(Batch, DrawsWhatTheReferenceDoes) {
  const TestBatch batch(generic_graphs(scaled(120, 5)));
  for (const RewireOptions& options :
       std::vector<RewireOptions>{{.seed = 3},
                                  {.alpha = 40, .beta = 0.6, .verify = false},
                                  {.method = Method::goku_densify},
                                  {.method = Method::goku_sparsify}}) {
    SCOPED_TRACE(name(options.method));
    const RewiredBatch expected = rewire(reference_context(), batch.view(), options);
    const RewiredBatch found = rewire(make_context(), batch.view(), options);
    EXPECT_TRUE(same_graph(found.graph, expected.graph, 1e-8));
    EXPECT_EQ(found.edge_offsets, expected.edge_offsets);
    EXPECT_EQ(found.total_resistance_after.empty(), !options.verify);
    EXPECT_TRUE(near(found.total_resistance_before, expected.total_resistance_before, 1e-8));
    EXPECT_TRUE(near(found.total_resistance_after, expected.total_resistance_after, 1e-8));
    const auto counts = [](const BatchReport& r) {
      return std::vector{r.edges_before, r.added, r.removed, r.graphs_unchanged,
                         r.graphs_improved.value_or(-1)};
    };
    EXPECT_EQ(counts(found.report), counts(expected.report));
    EXPECT_EQ(found.report.warnings, expected.report.warnings);
  }
}

TEST(Batch, ProjectsTheStartVectorWhereTheEigenvalueIsRepeated) {
  const TestBatch batch({cycle(9), grid(4, 4), petersen(), cycle(scaled(60, 12)), star(6)});
  for (Key seed = 0; seed < Key(scaled(10, 1)); ++seed) {
    const RewireOptions options{.method = Method::goku_densify, .alpha = 4, .seed = seed};
    EXPECT_TRUE(same_graph(rewire(make_context(), batch.view(), options).graph,
                           rewire(reference_context(), batch.view(), options).graph, 1e-12));
  }
}

TEST(Batch, KeepsEachGraphsPromises) {
  std::vector<TestGraph> graphs = {path(0),
                                   path(1),
                                   clique(2),
                                   clique(7),
                                   star(9),
                                   barbell(4, 1e-6),
                                   side_by_side({path(1), clique(3), path(6), cycle(6)}),
                                   weighted(random_connected(12, 20, 1), 1e10, 1),
                                   path(70)};
  if (!is_slow()) {
    for (NamedGraph& awkward : awkward_graphs()) graphs.push_back(std::move(awkward.graph));
    graphs.insert(graphs.end(),
                  {path(256), cycle(256), random_connected(256, 9000, 1), grid(17, 17)});
  }
  for (TestGraph& graph : graphs) graph = with_features(graph, 2, 1);
  const TestBatch batch(graphs);
  const RewiredBatch result = rewire(make_context(), batch.view());
  BatchReport sums;
  for (Index i = 0; i < std::ssize(graphs); ++i) {
    SCOPED_TRACE(i);
    // A batch reports only sums, so its part is checked against the report of the graph alone.
    const Rewired part{batch.part(result, i), rewire(make_context(), graphs[i].view()).report};
    EXPECT_TRUE(keeps_promises(graphs[i].view(), part, part.report.edges_before));
    EXPECT_LE(total_resistance(reference_context(), part.graph.view()).value,
              total_resistance(reference_context(), graphs[i].view()).value);
    sums.edges_before += part.report.edges_before;
    sums.added += part.report.added;
    sums.removed += part.report.removed;
    sums.graphs_unchanged += Index(part.report.unchanged);
  }
  EXPECT_EQ(result.report.edges_before, sums.edges_before);
  EXPECT_EQ(result.report.added, sums.added);
  EXPECT_EQ(result.report.removed, sums.removed);
  EXPECT_EQ(result.report.graphs_unchanged, sums.graphs_unchanged);
  EXPECT_GE(result.report.graphs_unchanged, 5);
  EXPECT_EQ(result.report.graphs_improved, std::ssize(graphs) - result.report.graphs_unchanged);
  EXPECT_TRUE(near(result.total_resistance_before[8], (70 * 70 * 70 - 70) / 6.0, 1e-12));
}

TEST(Batch, GivesAGraphTheSameBitsInAnyCompany) {
  GOKU_REQUIRE_REPEATS();
  std::vector<TestGraph> graphs = generic_graphs(scaled(300, 3));
  graphs.push_back(with_features(weighted(cycle(8), 1e12, 1), 3, 1));
  for (Id i = 0; i < scaled(4, 0); ++i) graphs.push_back(with_features(grid(20, 20 + i), 3, 1));
  for (const Method method : {Method::goku, Method::goku_paper}) {
    const TestBatch batch(graphs);
    const TestBatch reversed({graphs.rbegin(), graphs.rend()});
    const RewiredBatch first = rewire(make_context(), batch.view(), {.method = method});
    const RewiredBatch second = rewire(make_context(), reversed.view(), {.method = method});
    for (Index i = 0, last = std::ssize(graphs) - 1; i <= last; ++i) {
      ASSERT_TRUE(same_graph(batch.part(first, i), reversed.part(second, last - i))) << i;
    }
    const TestBatch lone({graphs.back()});
    EXPECT_TRUE(same_graph(batch.part(first, std::ssize(graphs) - 1),
                           rewire(make_context(), lone.view(), {.method = method}).graph));
    if (is_slow()) break;
  }
}

TEST(Batch, OfOneGraphGivesTheBitsAndTheWarningsOfTheSingleCall) {
  GOKU_REQUIRE_REPEATS();
  const Context context = make_context();
  std::vector<MethodOptions> methods = all_methods();
  methods.insert(methods.end(),
                 {RewireOptions{.beta = 0.51, .verify = false}, RewireOptions{.alpha = 0},
                  RewireOptions{.guide = Guide::resistance},
                  RewireOptions{.method = Method::goku_features, .pull = 0}});
  for (Key seed = 0; seed < Key(scaled(12, 1)); ++seed) {
    const Id n = Id(12 + 25 * seed);
    const TestGraph shape = seed % 4 == 3   ? star(n)
                            : seed % 4 == 2 ? random_scattered(n, n, seed)
                                            : random_connected(n, n + n / 4, seed);
    const TestGraph graph = with_features(shuffled(shape, seed).add(0, 1, 0), 3, seed);
    const TestBatch lone({graph});
    const TestBatch pair({graph, with_features(cycle(7), 3, seed)});
    for (const MethodOptions& options : methods) {
      if (!runs_on(options, context.device())) continue;
      SCOPED_TRACE(testing::Message() << name(options) << ", seed " << seed);
      const Rewired alone = rewire(context, graph.view(), options);
      const RewiredBatch batch = rewire(context, lone.view(), options);
      EXPECT_TRUE(same_graph(batch.graph, alone.graph));
      EXPECT_EQ(batch.types, alone.types);
      EXPECT_EQ(batch.steps, alone.steps);
      EXPECT_EQ(batch.parents, alone.parents);
      EXPECT_EQ(batch.report.warnings, alone.report.warnings);
      EXPECT_EQ(batch.report.graphs_unchanged, Index(alone.report.unchanged));
      EXPECT_TRUE(same_graph(pair.part(rewire(context, pair.view(), options), 0), alone.graph));
    }
  }
}

TEST(Batch, SharesItsDensePathWithASingleCallThatReportsInFull) {
  const auto counts = [](const RewireReport& r) {
    return std::vector<Index>{r.edges_before,     r.components,         r.added, r.removed, r.draws,
                              Index(r.unchanged), r.largest_degree_gain};
  };
  std::vector<TestGraph> graphs = generic_graphs(scaled(20, 3));
  graphs.insert(graphs.end(), {star(6), clique(5)});
  for (const TestGraph& graph : graphs) {
    for (const double beta : {1.0, 0.6}) {
      const RewireReport found = rewire(make_context(), graph.view(), {.beta = beta}).report;
      const RewireReport expected =
          rewire(reference_context(), graph.view(), {.beta = beta}).report;
      EXPECT_EQ(counts(found), counts(expected));
      EXPECT_EQ(found.warnings, expected.warnings);
      EXPECT_TRUE(near(found.total_resistance.value_or(ResistanceChange{}).before,
                       reference::total_resistance(graph.view()), 1e-9));
      EXPECT_EQ(found.solver.path, SolverPath::dense);
      ASSERT_EQ(found.step_seconds.size(), 2U);
      EXPECT_EQ(found.step_seconds[1].step, "dense");
    }
  }
}

TEST(Batch, WarnsOfChangedComponentsThoughItMeasuresNothing) {
  const TestGraph apart = side_by_side({path(2), path(3)});
  const TestBatch batch({path(3), apart, apart});
  const std::string words =
      "the components have changed, from 2 to 1, so total resistance sums over other pairs than "
      "before";
  EXPECT_EQ(rewire(make_context(), apart.view(), CompleteOptions{.verify = false}).report.warnings,
            std::vector{words});
  EXPECT_EQ(rewire(make_context(), batch.view(), CompleteOptions{}).report.warnings,
            std::vector{"in graph 1, counting from 0, " + words + " (2 graphs have a warning)"});
}

TEST(Batch, SlicesSparseFeaturesAsItDoesDenseOnes) {
  GOKU_REQUIRE_REPEATS();
  const TestGraph wide = with_features(weighted(grid(3, 3), 1e9, 1), 2, 2);
  const TestBatch batch({with_features(grid(3, 4), 2, 1), wide});
  std::vector<Id> offsets;
  std::vector<Id> indices(Index{2} * batch.all.nodes);
  for (Id u = 0; u <= batch.all.nodes; ++u) offsets.push_back(2 * u);
  for (Id k = 0; k < 2 * batch.all.nodes; ++k) indices[k] = k % 2;
  BatchView sparse = batch.view();
  sparse.graph.features.offsets = offsets.data();
  sparse.graph.features.indices = indices.data();
  for (const Method method : {Method::goku, Method::goku_features}) {
    const RewireOptions options{.method = method, .beta = 0.8};
    const RewiredBatch result = rewire(make_context(), sparse, options);
    EXPECT_TRUE(
        same_graph(result.graph, rewire(make_context(), batch.view(), options).graph, 1e-12));
    EXPECT_TRUE(same_graph(batch.part(result, 1),
                           rewire(make_context(), wide.view(), options).graph, 1e-12));
  }
}

TEST(Batch, RefusesBadOffsetsAndEdgesBetweenGraphs) {
  for (const Context& context : {make_context(), reference_context()}) {
    const auto with = [&](const std::vector<Index>& offsets) {
      return [=] {
        rewire(context, BatchView{path(6).view(), std::ssize(offsets) - 1, offsets.data()});
      };
    };
    EXPECT_TRUE(refuses(with({1, 6}), "offset 0 is 1"));
    EXPECT_TRUE(refuses(with({0, 5}), "offset 1 is 5"));
    EXPECT_TRUE(refuses(with({0, 4, 3, 6}), "offset 2 is 3"));
    EXPECT_TRUE(refuses(with({0, Index{1} << 40, 6}), "offset 1 is 1099511627776"));
    EXPECT_TRUE(refuses(with({0, 3, 5, 6}), "edge 2 (2, 3) joins two graphs"));
    EXPECT_TRUE(refuses([&] { rewire(context, BatchView{path(6).view(), 1}); }, "null"));
    const TestBatch none({});
    EXPECT_EQ(rewire(context, none.view()).edge_offsets, std::vector<Index>{0});
  }
}

TEST(Batch, CanBeCancelled) {
  const TestBatch batch(std::vector(scaled(20'000, 40), cycle(12)));
  ContextOptions options = context_options();
  int calls = 0;
  options.progress = [&](const Progress& progress) {
    return progress.step != "graphs" || ++calls < 3;
  };
  EXPECT_THROW(rewire(Context(options), batch.view()), CancelledError);
  EXPECT_EQ(calls, 3);
}

}  // namespace
}  // namespace goku::test
