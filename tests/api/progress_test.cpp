#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "goku/goku.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/graphs.hpp"
#include "tests/support/platform.hpp"
#include "tests/support/tools.hpp"

namespace goku::test {
namespace {

TEST(ProgressCallback, SeesTheStepsInOrderAndChangesNothing) {
  GOKU_REQUIRE_REPEATS();
  const TestGraph graph = past_the_dense_path(grid(5, 8));
  std::vector<std::string> steps;
  ContextOptions options = context_options();
  options.progress = [&](const Progress& progress) {
    if (steps.empty() || steps.back() != progress.step) steps.emplace_back(progress.step);
    return true;
  };
  const Rewired result = rewire(Context(options), graph.view(), {.beta = 0.9});
  EXPECT_EQ(steps, (std::vector<std::string>{"graph", "fiedler", "verify", "densify", "resistances",
                                             "similarity", "sample", "balance", "verify"}));
  EXPECT_TRUE(
      same_graph(result.graph, rewire(make_context(), graph.view(), {.beta = 0.9}).graph, 1e-9));
}

TEST(ProgressCallback, CancelsAnyCallAndLeavesTheContextUsable) {
  const TestGraph graph = grid(12, 11);
  const GraphView view = graph.view();
  int calls_left = 0;
  ContextOptions options = context_options();
  options.progress = [&](const Progress&) { return --calls_left != 0; };
  // The direct path's reports are counted below. Of several threads only the first reports, and it
  // does not always get the same share of the small problems.
  if (options.direct) options.threads = 1;
  const Context context(options);
  const Matrix b = balanced_columns(view, 3, 1);
  const std::vector<std::function<void()>> calls{
      [&] { rewire(context, past_the_dense_path(graph).view()); },
      [&] { fiedler(context, view); },
      [&] { effective_resistance(context, view); },
      [&] { ResistanceSketch(context, view); },
      [&] { sparsify(context, view, {.epsilon = 0.9}); },
      [&] { compare(context, view, view); },
      [&] { return LaplacianSolver(context, view).solve(b.view()); }};
  for (const auto& call : calls) {
    // The direct path has only a few steps, and the last of them can be cancelled too.
    int last = scaled(12, 4);
    if (options.direct) {
      calls_left = 0;
      call();
      last = -calls_left;
      EXPECT_GT(last, 1);
    }
    for (const int patience : {1, last}) {
      calls_left = patience;
      EXPECT_TRUE(refuses<CancelledError>(call, "cancelled"));
      EXPECT_EQ(calls_left, 0);
    }
  }
  calls_left = 2;
  EXPECT_TRUE(refuses<CancelledError>([&] { rewire(context, view); }, "cancelled"));
  EXPECT_TRUE(near(fiedler(context, path(3).view()).eigenvalues, {1}, 1e-12));
}

}  // namespace

}  // namespace goku::test
