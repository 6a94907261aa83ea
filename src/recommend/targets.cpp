#include "recommend/targets.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "core/input_checks.hpp"

namespace goku {
namespace {

double cell_of(const HostPanels& panels, Index row, Index column) {
  return panels[column / kTrialPanelWidth][row * kTrialPanelWidth + column % kTrialPanelWidth];
}

}  // namespace

Targets::Targets(const Task& task, Index nodes) {
  if (task.labels && task.targets) throw InputError("give labels or targets, and not both");
  if (!task.labels && !task.targets && nodes > 0)
    throw InputError("recommend needs labels or targets, to know what a network is to predict");
  for (Id u = 0; u < nodes; ++u) {
    if (task.mask != nullptr && task.mask[u] == 0) continue;
    if (!task.labels || task.labels[u] >= 0) labelled.push_back(u);
  }
  if (std::ssize(labelled) < kLeastLabelled) {
    throw InputError(text("recommend needs at least ", kLeastLabelled,
                          " labelled nodes, but there are ", labelled.size(),
                          task.mask != nullptr ? " within the mask" : ""));
  }
  if (task.labels) {
    read_classes(task.labels);
  } else {
    read_reals(task.targets, task.columns);
  }
}

void Targets::read_classes(IndexPointer labels) {
  // Classes are numbered in the order in which they appear among the labelled nodes. The labels'
  // own values then decide nothing, which matters since a file's reader may have derived those
  // values from nodes outside the mask too.
  std::map<Index, Id> numbers;
  std::vector<Id> classes;
  classes.reserve(labelled.size());
  for (const Id u : labelled)
    classes.push_back(numbers.try_emplace(labels[u], Id(numbers.size())).first->second);
  const Index count = std::ssize(numbers);
  if (count == 1)
    throw InputError("all the labelled nodes have one class, so there is nothing to predict");
  if (2 * count > std::ssize(labelled)) {
    throw InputError(text("the ", labelled.size(), " labelled nodes have ", count,
                          " classes, which is too few labels for each; if these are quantities, "
                          "give them as targets"));
  }
  // If one of two classes is rare, accuracy hides a gain on it. So two classes are treated as one
  // binary target, which is scored by R².
  const bool is_binary = count == 2;
  std::vector<double> indicator(classes.size());
  for (Id own = 0; own < (is_binary ? 1 : count); ++own) {
    std::ranges::transform(classes, indicator.begin(), [&](Id other) { return other == own; });
    shares_.push_back(add_centred(indicator, is_binary));
  }
  if (!is_binary) classes_ = classes;
}

void Targets::read_reals(RealPointer targets, Index count) {
  check_range<Index>("the number of targets", count, 1, kMaxCount);
  std::vector<double> values(labelled.size());
  for (Index column = 0; column < count; ++column) {
    for (std::size_t i = 0; i < labelled.size(); ++i) {
      values[i] = targets[labelled[i] * count + column];
      if (std::isfinite(values[i])) continue;
      throw InputError(text("target ", column, " of node ", labelled[i], " is ", values[i],
                            "; leave nodes that lack a target out of the mask"));
    }
    const auto [least, most] = std::ranges::minmax(values);
    if (least == most) continue;
    // This keeps the squares finite at any scale.
    for (double& value : values) value /= larger(std::abs(least), std::abs(most));
    add_centred(values, true);
  }
  if (count_ == 0)
    throw InputError(
        "all the labelled nodes have the same targets, so there is nothing to predict");
  if (count_ < count) {
    warnings.push_back(text(count - count_, " of the ", count,
                            " targets are the same for all labelled nodes, and were left out"));
  }
}

double Targets::add_centred(const std::vector<double>& values, bool scales) {
  const auto rows = double(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / rows;
  double variance = 0;
  for (const double value : values) variance += square(value - mean) / rows;
  const double unit = scales ? std::sqrt(variance) : 1;
  if (count_ % kTrialPanelWidth == 0) columns.emplace_back(values.size() * kTrialPanelWidth);
  for (std::size_t i = 0; i < values.size(); ++i)
    columns.back()[i * kTrialPanelWidth + count_ % kTrialPanelWidth] = (values[i] - mean) / unit;
  ++count_;
  return mean;
}

std::vector<double> Targets::scores(const HostPanels& errors) const {
  std::vector<double> out(labelled.size());
  std::vector<double> predicted(count_);
  // Leaving one of m nodes out moves the intercept by −t/(m − 1), for its own centred row t. Among
  // classes of one size, that alone would make a weak model always wrong, so the move is undone.
  const double restored = 1 + 1 / double(out.size() - 1);
  for (Index i = 0; i < std::ssize(out); ++i) {
    if (classes_.empty()) {
      double total = 0;
      for (Index c = 0; c < count_; ++c) total += square(cell_of(errors, i, c));
      out[i] = 100 * (1 - total / double(count_));
    } else {
      for (Index c = 0; c < count_; ++c)
        predicted[c] = shares_[c] + restored * cell_of(columns, i, c) - cell_of(errors, i, c);
      // The rounding of a prediction depends on the node's own class, so rounding must not break a
      // tie.
      const double tied = std::ranges::max(predicted) - 1e-9;
      const auto first = std::ranges::find_if(predicted, [&](double own) { return own >= tied; });
      out[i] = first - predicted.begin() == classes_[i] ? 100 : 0;
    }
  }
  return out;
}

}  // namespace goku
