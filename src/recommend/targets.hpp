#pragma once

#include <string>
#include <vector>

#include "recommend/predictor.hpp"

namespace goku {

/// With fewer labelled nodes, the mean of their scores is too far from normal to have an interval.
inline constexpr Index kLeastLabelled = 20;

/// A task as columns for a regression to predict, and the score of its predictions. No other code
/// reads a task's labels, and this class reads only the labels that the mask allows.
class Targets {
 public:
  /// Throws InputError for too few labels, for a target that is not finite, and where there is
  /// nothing to predict.
  Targets(const Task& task, Index nodes);

  /// Each labelled node's score in points, given its errors. The mean of the scores is the metric.
  [[nodiscard]] std::vector<double> scores(const HostPanels& errors) const;
  [[nodiscard]] const char* metric() const { return classes_.empty() ? "r2" : "accuracy"; }

  /// The nodes whose labels were read, increasing.
  std::vector<Id> labelled;
  /// A row for each labelled node. A column is a class's indicator minus its mean or, where the
  /// metric is R², a target with the mean 0 and the variance 1.
  HostPanels columns;
  std::vector<std::string> warnings;

 private:
  void read_classes(IndexPointer labels);
  void read_reals(RealPointer targets, Index count);
  /// Appends a column with the mean 0, and returns the mean that it had.
  double add_centred(const std::vector<double>& values, bool scales);

  Index count_ = 0;
  /// Where the metric is accuracy: each labelled node's column, and each column's mean.
  std::vector<Id> classes_;
  std::vector<double> shares_;
};

}  // namespace goku
