#include "recommend/choice.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace goku {
namespace {

/// The chance that any of the intervals fails to hold its true gain.
constexpr double kRisk = 0.05;
/// A gain of fewer points does not repay a change, however many labels make it certain.
constexpr double kLeastUsefulGain = 0.5;

struct Difference {
  double mean;
  /// Half the width of its interval.
  double margin;

  [[nodiscard]] bool is_a_gain() const { return mean > margin && mean >= kLeastUsefulGain; }
};

double mean_score(const ScoredTrial& own) {
  return std::accumulate(own.scores.begin(), own.scores.end(), 0.0) / double(own.scores.size());
}

/// Two trials score the same nodes, so their difference varies less than either score does.
Difference paired_difference(const ScoredTrial& first, const ScoredTrial& second, double quantile) {
  const double mean = mean_score(first) - mean_score(second);
  const auto count = double(first.scores.size());
  double squares = 0;
  for (std::size_t i = 0; i < first.scores.size(); ++i)
    squares += square(first.scores[i] - second.scores[i] - mean);
  return {mean, quantile * std::sqrt(squares / (count - 1) / count)};
}

/// How much work it is for a user to follow a trial's advice, in increasing order.
enum class Effort : std::uint8_t { no_edges, other_network, rewiring };

Effort effort_of(const Trial& trial) {
  if (trial.name == "mlp") return Effort::no_edges;
  return trial.name == "none" ? Effort::other_network : Effort::rewiring;
}

}  // namespace

double student_quantile(double tail, Index freedom) {
  double low = 0;
  double high = 40;
  for (int step = 0; step < 60; ++step) {
    const double middle = (low + high) / 2;
    (std::erfc(middle / std::numbers::sqrt2) / 2 > tail ? low : high) = middle;
  }
  // The expansion about the normal quantile z is Abramowitz and Stegun's 26.7.5.
  const double z = low;
  const double y = z * z;
  const auto v = double(freedom);
  return z * (1 + (y + 1) / (4 * v) + ((5 * y + 16) * y + 3) / (96 * v * v) +
              (((3 * y + 19) * y + 17) * y - 15) / (384 * v * v * v));
}

Index choose_trial(std::vector<ScoredTrial>& trials) {
  // The risk is divided among the trials after the first, by Bonferroni's inequality, and between
  // the two tails.
  const auto comparisons = double(larger<Index>(1, std::ssize(trials) - 1));
  const double quantile =
      student_quantile(kRisk / 2 / comparisons, std::ssize(trials[0].scores) - 1);
  const auto over_no_rewiring = [&](const ScoredTrial& own) {
    const auto control = std::ranges::find_if(trials, [&](const ScoredTrial& other) {
      return other.trial.name == "none" && other.trial.network == own.trial.network;
    });
    return paired_difference(own, *control, quantile);
  };
  for (ScoredTrial& own : trials) {
    const Difference gain = over_no_rewiring(own);
    own.trial.score = mean_score(own);
    own.trial.gain = gain.mean;
    own.trial.low = gain.mean - gain.margin;
    own.trial.high = gain.mean + gain.margin;
  }
  // A trial must beat the choice among the trials of less effort. A trial that changes the edges
  // must also beat no rewiring under its own network. If several qualify, the highest score wins.
  Index chosen = 0;
  for (const Effort effort : {Effort::no_edges, Effort::other_network, Effort::rewiring}) {
    const ScoredTrial& simpler = trials[chosen];
    for (Index i = 0; i < std::ssize(trials); ++i) {
      const ScoredTrial& own = trials[i];
      if (effort_of(own.trial) != effort || own.trial.score <= trials[chosen].trial.score) continue;
      if (effort != Effort::other_network && !over_no_rewiring(own).is_a_gain()) continue;
      if (paired_difference(own, simpler, quantile).is_a_gain()) chosen = i;
    }
  }
  return chosen;
}

}  // namespace goku
