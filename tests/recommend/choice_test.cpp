#include "recommend/choice.hpp"

#include <vector>

#include "tests/support/compare.hpp"

namespace goku::test {
namespace {

/// 100 nodes score `mean`, give or take `noise` in turn. Against a trial without noise, the gain's
/// standard error is noise/√99.
ScoredTrial scored(const char* name, Network network, double mean, double noise = 0) {
  ScoredTrial out{{name, {}, network}, std::vector<double>(100)};
  for (int i = 0; i < 100; ++i) out.scores[i] = mean + (i % 2 == 0 ? noise : -noise);
  return out;
}

Index chosen_of(std::vector<ScoredTrial> trials) { return choose_trial(trials); }

TEST(Choice, AllowsForTheNumberOfTrials) {
  // The gain is 2.49 standard errors. Student's two-sided 5% is 1.98, and its 0.5% is 2.87.
  std::vector trials = {scored("none", Network::gcn, 50), scored("goku", Network::gcn, 52.5, 10)};
  EXPECT_EQ(chosen_of(trials), 1);
  trials.resize(11, scored("swap", Network::gcn, 40));
  EXPECT_EQ(chosen_of(trials), 0);
}

TEST(Choice, TakesNoTinyGainHoweverCertain) {
  EXPECT_EQ(chosen_of({scored("none", Network::gcn, 50), scored("goku", Network::gcn, 50.4)}), 0);
}

TEST(Choice, KeepsTheSimplerChangeUnlessTheOtherClearlyBeatsIt) {
  std::vector trials = {scored("none", Network::gcn, 50), scored("mlp", Network::gcn, 70),
                        scored("goku-features", Network::gcn, 71, 10)};
  EXPECT_EQ(chosen_of(trials), 1);
  trials[2] = scored("goku-features", Network::gcn, 75, 10);
  EXPECT_EQ(chosen_of(trials), 2);
}

TEST(Choice, DoesNotCreditARewiringWithItsNetworksGain) {
  EXPECT_EQ(chosen_of({scored("none", Network::gcn, 50), scored("none", Network::relational, 70),
                       scored("hierarchy", Network::relational, 71, 10)}),
            1);
}

}  // namespace
}  // namespace goku::test
