#include <algorithm>
#include <cmath>

#include "goku/goku.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/graphs.hpp"
#include "tests/support/platform.hpp"
#include "tests/support/tools.hpp"

namespace goku::test {
namespace {

double true_deviation(const TestGraph& graph, const Graph& sample) {
  const Comparison truth = compare(reference_context(), graph.view(), sample.view());
  return std::max(truth.quadratic_form_max - 1, 1 - truth.quadratic_form_min);
}

TEST(Sparsify, KeepsTheCountAndTheComponents) {
  for (int turn = 0; const auto& [name, graph] : awkward_graphs()) {
    SCOPED_TRACE(name);
    if (is_slow() && graph.edges() > 150) continue;
    const Sampling sampling = turn++ % 2 == 0 ? Sampling::iss : Sampling::uss;
    const Index asked = graph.edges() * 3 / 4;
    for (const Context& context : {make_context(), reference_context()}) {
      const Sparsified out =
          sparsify(context, graph.view(), {.edges = asked, .sampling = sampling});
      const Comparison change = compare(reference_context(), graph.view(), out.graph.view());
      const Index forest = graph.nodes - change.before.components;
      EXPECT_EQ(out.graph.edges(), std::max(asked, forest));
      EXPECT_EQ(out.warnings.size(), asked < forest ? 1U : 0U);
      EXPECT_EQ(change.added, 0);
      EXPECT_EQ(change.after.components, change.before.components);
      for (Index e = 0; e < out.graph.edges(); ++e) {
        const Index origin = out.graph.origins[e];
        EXPECT_EQ(out.graph.sources[e], std::min(graph.sources[origin], graph.targets[origin]));
        EXPECT_GE(out.graph.weights[e], graph.weights[origin]);
      }
    }
  }
}

TEST(Sparsify, DrawsTheReferencesSampleFromTheSameScores) {
  const TestGraph graph = with_features(weighted(random_connected(40, 200, 1), 10, 2), 3, 3);
  GraphView view = graph.view();
  for (const Sampling sampling : {Sampling::iss, Sampling::uss}) {
    const SparsifyOptions options{.edges = 90, .sampling = sampling, .seed = 4};
    EXPECT_TRUE(same_graph(sparsify(make_context(), view, options).graph,
                           sparsify(reference_context(), view, options).graph, 1e-8));
    view.features = {};
  }
}

TEST(Sparsify, MeetsEpsilonByTheReference) {
  const Id n = scaled(120, 30);
  for (Key seed = 0; seed < Key(scaled(8, 1)); ++seed) {
    SCOPED_TRACE(seed);
    const TestGraph graph =
        side_by_side({weighted(clique(n), std::pow(10, seed), seed), path(4), path(1)});
    const double epsilon = seed % 2 == 0 ? 0.7 : 0.3;
    const Sparsified out =
        sparsify(make_context(), graph.view(), {.epsilon = epsilon, .seed = seed});
    const double deviation = true_deviation(graph, out.graph);
    EXPECT_LT(out.graph.edges(), graph.edges());
    EXPECT_LE(deviation, epsilon);
    EXPECT_TRUE(near(out.epsilon.value_or(NAN), deviation, 0.05));
  }
}

TEST(Sparsify, ReturnsAGraphThatItCannotThin) {
  const TestGraph graph = grid(4, 5);
  const Sparsified out = sparsify(make_context(), graph.view(), {.epsilon = 0.2});
  EXPECT_EQ(out.graph.weights, graph.weights);
  EXPECT_EQ(out.epsilon, 0.0);
  EXPECT_EQ(out.warnings.size(), 1U);
}

TEST(Sparsify, RefusesBadOptions) {
  const TestGraph graph = with_features(path(3), 2, 1);
  const auto with = [&](const SparsifyOptions& options) {
    return [=] { sparsify(make_context(), graph.view(), options); };
  };
  EXPECT_TRUE(refuses(with({}), "exactly one"));
  EXPECT_TRUE(refuses(with({.epsilon = 0.5, .edges = 2}), "exactly one"));
  EXPECT_TRUE(refuses(with({.epsilon = NAN}), "epsilon"));
  EXPECT_TRUE(refuses(with({.epsilon = 1}), "epsilon"));
  EXPECT_TRUE(refuses(with({.edges = -1}), "edges must be at least 0"));
  EXPECT_TRUE(refuses(with({.edges = 2, .sampling = Sampling::uss}), "no features"));
}

}  // namespace

}  // namespace goku::test
