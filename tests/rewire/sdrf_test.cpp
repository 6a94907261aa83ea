#include <gtest/gtest.h>

#include <cmath>

#include "tests/rewire/on_cpu.hpp"
#include "tests/support/compare.hpp"

namespace goku::test {
namespace {

/// The first edge whose curvature, times `sign`, is greatest.
Ends extreme_edge(const SetGraph& graph, Index sign) {
  std::optional<std::pair<Fraction, Ends>> best;
  for (const Ends& edge : graph.edges()) {
    Fraction value = naive_forman(graph, edge);
    value.top *= sign;
    if (!best || value > best->first) best = {value, edge};
  }
  return best->second;
}

std::map<Ends, Fraction> sdrf_gains(SetGraph graph, Ends target) {
  const Fraction before = naive_forman(graph, target);
  std::set<Id> left = graph.neighbours[target.first];
  std::set<Id> right = graph.neighbours[target.second];
  left.insert(target.first);
  right.insert(target.second);
  std::map<Ends, Fraction> gains;
  for (const Id k : left) {
    for (const Id l : right) {
      if (k == l || graph.has(k, l)) continue;
      graph.add({k, l});
      gains[ends_of(k, l)] = naive_forman(graph, target) + Fraction{-before.top, before.bottom};
      graph.remove({k, l});
    }
  }
  return gains;
}

std::vector<Ends> best_gains(const std::map<Ends, Fraction>& gains) {
  std::vector<Ends> best;
  for (const auto& [pair, gain] : gains) {
    if (!best.empty() && gain > gains.at(best[0])) best.clear();
    if (best.empty() || gain == gains.at(best[0])) best.push_back(pair);
  }
  return best;
}

StepsByEdge naive_sdrf(const TestGraph& input, const SdrfOptions& options) {
  const SetGraph original(input);
  SetGraph graph = original;
  StepsByEdge out;
  for (const Ends& edge : graph.edges()) out[edge] = 0;
  for (Id step = 1; step <= options.steps && !out.empty(); ++step) {
    const std::vector<Ends> best = best_gains(sdrf_gains(graph, extreme_edge(graph, -1)));
    if (!best.empty()) {
      graph.add(best[0]);
      out[best[0]] = original.has(best[0].first, best[0].second) ? 0 : step;
    }
    if (!options.remove_above) continue;
    const Ends top = extreme_edge(graph, 1);
    if (naive_forman(graph, top).value() <= *options.remove_above) continue;
    graph.remove(top);
    out.erase(top);
  }
  return out;
}

TEST(Sdrf, HasTheKnownStepsOnKarate) {
  struct Known {
    Ends target;
    Fraction gain;
    std::vector<Ends> best;
  };
  const StepsByEdge found = steps_by_edge(rewire_on_cpu(karate().view(), SdrfOptions{.steps = 3}));
  EXPECT_EQ(found.size(), 81U);
  SetGraph graph(karate());
  Id step = 0;
  for (const Known& known : {Known{{0, 31}, {73, 272}, {{0, 24}, {0, 25}}},
                             {{13, 33}, {91, 306}, {{3, 33}}},
                             {{3, 33}, {2753, 11970}, {{7, 33}, {12, 33}}}}) {
    EXPECT_EQ(found.at(known.best[0]), ++step);
    EXPECT_EQ(extreme_edge(graph, -1), known.target);
    const auto gains = sdrf_gains(graph, known.target);
    EXPECT_EQ(best_gains(gains), known.best);
    EXPECT_EQ(gains.at(known.best[0]).value(), known.gain.value());
    graph.add(known.best[0]);
  }
}

TEST(Sdrf, MatchesTheNaiveVersion) {
  for (const TestGraph& graph : curvature_graphs(16, 5)) {
    for (const SdrfOptions& options : {SdrfOptions{.steps = 30},
                                       {.steps = 15, .remove_above = 0.5},
                                       {.steps = 15, .remove_above = -1}}) {
      ASSERT_EQ(steps_by_edge(rewire_on_cpu(graph.view(), options)), naive_sdrf(graph, options));
    }
  }
}

TEST(Sdrf, DrawsInProportionToTheExponentialOfTheGain) {
  constexpr int kDraws = 3000;
  constexpr double kTau = 4;
  const TestGraph graph = random_connected(12, 30, 3);
  const SetGraph sets(graph);
  const auto gains = sdrf_gains(sets, extreme_edge(sets, -1));
  std::map<Ends, int> drawn;
  for (Key seed = 0; seed < kDraws; ++seed) {
    const SdrfOptions options{.steps = 1, .tau = kTau, .seed = seed};
    for (const auto& [edge, step] : steps_by_edge(rewire_on_cpu(graph.view(), options))) {
      if (step == 1) ++drawn[edge];
    }
  }
  double total = 0;
  for (const auto& [pair, gain] : gains) total += std::exp(kTau * gain.value());
  int candidates = 0;
  for (const auto& [pair, gain] : gains) {
    const double expected = kDraws * std::exp(kTau * gain.value()) / total;
    EXPECT_NEAR(drawn[pair], expected, 4 * std::sqrt(expected));
    candidates += drawn[pair];
  }
  EXPECT_EQ(candidates, kDraws);
}

TEST(Sdrf, TakesTheBestAtAHugeTau) {
  const Rewired result = rewire_on_cpu(karate().view(), SdrfOptions{.steps = 1, .tau = 1e300});
  const StepsByEdge found = steps_by_edge(result);
  EXPECT_EQ(found.count({0, 24}) + found.count({0, 25}), 1U);
}

TEST(Sdrf, SupportsTheEdgeBetweenTwoHubs) {
  // There are 4·10⁸ candidates. A triangle gains 3/d, and a 4-cycle only 2/d.
  const TestGraph graph = side_by_side({star(20'000), star(20'000)}).add(0, 20'001);
  const Rewired result = rewire_on_cpu(graph.view(), SdrfOptions{.steps = 1});
  EXPECT_EQ(result.report.added, 1);
  EXPECT_EQ(result.steps.at(20'001), 1);
  EXPECT_EQ(Ends(result.graph.sources[20'001], result.graph.targets[20'001]), Ends(0, 20'002));
}

TEST(Sdrf, IsTheSameOnAnyNumberOfThreads) {
  const TestGraph graph = random_connected(500, 15'000, 1);
  const SdrfOptions options{.steps = 25, .tau = 50, .remove_above = -1, .seed = 3};
  EXPECT_TRUE(same_graph(rewire_on_cpu(graph.view(), options, 3).graph,
                         rewire_on_cpu(graph.view(), options, 1).graph));
}

TEST(Sdrf, RefusesBadOptionsAndCanBeCancelled) {
  const TestGraph graph = karate();
  const auto with = [&](SdrfOptions options) {
    return [&graph, options] { rewire_on_cpu(graph.view(), options); };
  };
  EXPECT_TRUE(refuses(with({.steps = -1}), "steps"));
  EXPECT_TRUE(refuses(with({.tau = -1}), "tau"));
  EXPECT_TRUE(refuses(with({.tau = std::nan("")}), "tau"));
  EXPECT_TRUE(refuses(with({.remove_above = std::nan("")}), "remove_above"));
  EXPECT_TRUE(refuses([] { rewire_on_cpu(barbell(3, 2).view(), SdrfOptions{}); }, "unweighted"));
  EXPECT_THROW(cancel_at(graph.view(), SdrfOptions{}, "sdrf", 8), CancelledError);
}

}  // namespace
}  // namespace goku::test
