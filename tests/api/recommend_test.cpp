#include <algorithm>
#include <cmath>
#include <vector>

#include "goku/goku.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/graphs.hpp"
#include "tests/support/platform.hpp"

namespace goku::test {
namespace {

std::vector<double> figures_of(const Recommendation& found) {
  std::vector<double> out;
  for (const Trial& own : found.trials) out.insert(out.end(), {own.score, own.low, own.high});
  return out;
}

/// On a cycle, a GCN's layer is the mean of a node and its two neighbours.
TEST(Recommend, ExplainsATargetThatOneLayerGivesAndPrefersAnMlpForANodesOwn) {
  const Id n = 60;
  const TestGraph graph = with_features(cycle(n), 1, 1);
  const std::vector<float>& x = graph.features;
  std::vector<double> smoothed(n);
  for (Id u = 0; u < n; ++u) smoothed[u] = 5 + x[(u + n - 1) % n] + x[u] + x[(u + 1) % n];
  const RecommendOptions options{Network::gcn, 1, {"mlp"}};
  const auto kept = recommend(make_context(), graph.view(), {.targets = smoothed.data()}, options);
  EXPECT_EQ(std::tuple(kept.best, kept.metric, kept.labelled), std::tuple("none", "r2", n));
  EXPECT_TRUE(near(kept.trials.at(0).score, 100, 1e-6));
  EXPECT_LT(kept.trials.at(1).high, 0);
  const auto dropped = recommend(make_context(), graph.view(), {.targets = x.data()}, options);
  EXPECT_EQ(dropped.best, "mlp");
  EXPECT_TRUE(near(dropped.gains.at(0).score, 100, 1e-6));
}

TEST(Recommend, AgreesWithTheCpuOnClustersAndOnAMethodThatOnlyTheCpuHas) {
  const TestGraph graph = with_features(weighted(grid(4, 6), 10, 1), 3, 2);
  const std::vector<double> targets = random_values(Index{graph.nodes} * 17, 0, 1, 3);
  const Task task{.targets = targets.data(), .columns = 17};
  for (const RecommendOptions& options :
       {RecommendOptions{Network::gcn, 2, {"hierarchy", "delaunay", "swap"}},
        RecommendOptions{Network::relational, 1, {"virtual-node"}}}) {
    const Context context = make_context();
    const Recommendation found = recommend(context, graph.view(), task, options);
    EXPECT_EQ(context.last_device(), context_options().device);
    const Context one_thread({.device = Device::cpu, .threads = 1});
    EXPECT_TRUE(near(figures_of(found),
                     figures_of(recommend(one_thread, graph.view(), task, options)), 0, 1e-6));
    // Only swap refuses weights.
    EXPECT_EQ(found.skipped.size(), options.network == Network::gcn ? 1U : 0U);
  }
}

TEST(Recommend, ReadsNoLabelOutsideTheMask) {
  const TestGraph graph = with_features(grid(6, 7), 2, 1);
  std::vector<std::uint8_t> mask(graph.nodes);
  std::vector<Id> labels(graph.nodes);
  std::vector<double> targets = random_values(graph.nodes, 0, 1, 2);
  for (Id u = 0; u < graph.nodes; ++u) mask[u] = std::uint8_t(u % 4 != 0), labels[u] = u % 3;
  const auto figures = [&](Task task) {
    task.mask = mask.data();
    return figures_of(recommend(make_context(), graph.view(), task, {Network::gcn, 1, {"mlp"}}));
  };
  const auto of_labels = figures({.labels = labels.data()});
  const auto of_targets = figures({.targets = targets.data()});
  for (Id u = 0; u < graph.nodes; u += 4) labels[u] = 100 - u, targets[u] = NAN;
  EXPECT_TRUE(near(figures({.labels = labels.data()}), of_labels, 0));
  EXPECT_TRUE(near(figures({.targets = targets.data()}), of_targets, 0));
  targets[1] += 1;
  EXPECT_FALSE(near(figures({.targets = targets.data()}), of_targets, 0));
}

TEST(Recommend, NamesWhatIsMissing) {
  TestGraph graph = with_features(path(30), 2, 1);
  std::vector<Id> labels(graph.nodes);
  std::vector<double> targets(graph.nodes, 2.5);
  const auto is_refused = [&](const Task& task, const char* words, RecommendOptions options = {}) {
    return refuses([&] { recommend(make_context(), graph.view(), task, options); }, words);
  };
  const Task classes{.labels = labels.data()};
  EXPECT_TRUE(is_refused({}, "needs labels or targets"));
  EXPECT_TRUE(is_refused({labels.data(), targets.data()}, "not both"));
  EXPECT_TRUE(is_refused(classes, "have one class"));
  EXPECT_TRUE(is_refused({.targets = targets.data()}, "the same targets"));
  targets[7] = NAN;
  EXPECT_TRUE(is_refused({.targets = targets.data()}, "of node 7 is nan"));
  for (Id u = 0; u < graph.nodes; ++u) labels[u] = u;
  EXPECT_TRUE(is_refused(classes, "30 classes"));
  for (Id u = 0; u < graph.nodes; ++u) labels[u] = u < 19 ? u % 2 : -1;
  EXPECT_TRUE(is_refused(classes, "at least 20 labelled nodes, but there are 19"));
  labels[19] = 0;
  EXPECT_TRUE(is_refused(classes, "no method 'gokku'", {.methods = {"gokku"}}));
  EXPECT_TRUE(is_refused(classes, "layers", {.layers = 0}));
  std::ranges::fill(graph.features, 3);
  EXPECT_TRUE(is_refused(classes, "the same features"));
  graph = path(30);
  EXPECT_TRUE(is_refused(classes, "needs node features"));
}

}  // namespace
}  // namespace goku::test
