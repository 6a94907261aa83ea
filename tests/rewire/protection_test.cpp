#include <algorithm>

#include "goku/goku.hpp"
#include "tests/support/batches.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/naive.hpp"
#include "tests/support/platform.hpp"
#include "tests/support/tools.hpp"

namespace goku::test {
namespace {

using Marks = std::vector<std::uint8_t>;

GraphView protecting(const TestGraph& graph, const Marks& marks) {
  GraphView view = graph.view();
  view.protected_edges = marks.data();
  return view;
}

Marks random_marks(Index count, double share, Key seed) {
  Marks marks;
  for (const double value : random_values(count, 0, 1, seed))
    marks.push_back(value < share ? 1 : 0);
  return marks;
}

Index marked_and_lost(const Marks& marks, const Graph& out) {
  Marks left = marks;
  for (const Index origin : out.origins) {
    if (origin >= 0) left[origin] = 0;
  }
  return std::ranges::count(left, 1);
}

std::vector<MethodOptions> removing_methods() {
  return {RewireOptions{.alpha = 15},
          RewireOptions{.method = Method::goku_paper, .beta = 0.8},
          RewireOptions{.method = Method::goku_sparsify},
          RewireOptions{.method = Method::goku_features},
          SdrfOptions{.steps = 20, .remove_above = -5},
          BorfOptions{},
          DelaunayOptions{},
          ExpanderOptions{},
          SwapOptions{.alpha = 20}};
}

TEST(Protected, EdgesStayUnderEveryMethodThatWouldRemoveThem) {
  for (Key seed = 0; seed < Key(scaled(4, 1)); ++seed) {
    const TestGraph graph = with_features(shuffled(grid(6, 9), seed), 3, seed);
    const Marks marks = random_marks(graph.edges(), 0.5, seed);
    const std::vector<Index> offsets = {0, graph.nodes};
    for (const MethodOptions& options : removing_methods()) {
      SCOPED_TRACE(name(options));
      const Context context = make_context();
      if (!runs_on(options, context_options().device)) continue;
      EXPECT_GT(marked_and_lost(marks, rewire(context, graph.view(), options).graph), 0);
      const Rewired alone = rewire(context, protecting(graph, marks), options);
      EXPECT_GT(alone.report.removed, 0);
      EXPECT_EQ(marked_and_lost(marks, alone.graph), 0);
      const BatchView batch{protecting(graph, marks), 1, offsets.data()};
      EXPECT_EQ(marked_and_lost(marks, rewire(context, batch, options).graph), 0);
    }
  }
}

TEST(Protected, EdgesAreSampledAsTheReferenceDoes) {
  const TestBatch batch({weighted(random_connected(30, 70, 1), 5, 1), path(1),
                         weighted(random_connected(20, 45, 2), 5, 2)});
  const Marks marks = random_marks(batch.all.edges(), 0.6, 3);
  const GraphView view = protecting(batch.all, marks);
  const BatchView each{view, 3, batch.offsets.data()};
  for (const double beta : {0.9, 0.55}) {
    const RewireOptions options{.beta = beta};
    EXPECT_TRUE(same_graph(rewire(make_context(), view, options).graph,
                           rewire(reference_context(), view, options).graph, 1e-6));
    const RewiredBatch found = rewire(make_context(), each, options);
    const RewiredBatch expected = rewire(reference_context(), each, options);
    EXPECT_TRUE(same_graph(found.graph, expected.graph, 1e-6));
    EXPECT_EQ(found.report.warnings, expected.report.warnings);
  }
  const RewireOptions paper{.method = Method::goku_paper, .beta = 0.55};
  EXPECT_EQ(rewire(reference_context(), view, paper).graph.edges(), std::ranges::count(marks, 1));
}

/// A protected triangle and a spanning tree need 5 + 1 edges.
TEST(Protected, CyclesRaiseTheBudgetWithAWarningAndAnyListingCounts) {
  TestGraph graph = clique(4);
  graph.nodes = 6;
  graph.add(3, 4).add(4, 5).add(5, 3).add(4, 3);
  const Marks marks = {0, 0, 0, 0, 0, 0, 0, 1, 1, 1};
  const Rewired result = rewire(make_context(), protecting(graph, marks),
                                {.method = Method::goku_sparsify, .beta = 0.6});
  EXPECT_EQ(result.graph.edges(), 6);
  EXPECT_EQ(adjacency_matrix(copy_of(result.graph.view()))[3][4], 1);
  ASSERT_EQ(result.report.warnings.size(), 1U);
  EXPECT_NE(result.report.warnings[0].find("asks for 5 edges, but 6"), std::string::npos);
}

TEST(Protected, EdgesThatLeaveNothingToDoAreAnErrorThatNamesOtherMethods) {
  const TestBatch batch({cycle(6), grid(4, 4)});
  Marks marks(batch.all.edges(), 1);
  const BatchView each{protecting(batch.all, marks), 2, batch.offsets.data()};
  for (const Context& context : {make_context(), reference_context()}) {
    EXPECT_TRUE(refuses([&] { rewire(context, each.graph); }, "only add edges: goku-densify"));
    EXPECT_TRUE(refuses([&] { rewire(context, each); }, "30 of the 30 edges are protected"));
  }
  EXPECT_TRUE(refuses([&] { rewire(make_context(), each.graph, SwapOptions{}); }, "hierarchy"));
  EXPECT_GT(rewire(make_context(), each.graph, {.method = Method::goku_densify}).report.added, 0);
  EXPECT_TRUE(
      refuses([&] { sparsify(make_context(), each.graph, {.edges = 25}); }, "goku-sparsify"));

  // One graph that is all ring does not stop a batch.
  std::fill(marks.begin() + 6, marks.end(), 0);
  EXPECT_EQ(rewire(make_context(), each).report.graphs_unchanged, 1);

  TestGraph tailed = cycle(5);
  tailed.add(0, tailed.nodes++);
  const Marks ring = {1, 1, 1, 1, 1, 0};
  EXPECT_TRUE(refuses(
      [&] { rewire(make_context(), protecting(tailed, ring), {.method = Method::goku_sparsify}); },
      "it can remove no other"));
}

}  // namespace
}  // namespace goku::test
