#pragma once

// The steps that goku-features adds, with every pair compared in fp64.

#include <utility>
#include <vector>

#include "reference/graph.hpp"

namespace goku::reference {

/// The cosines between feature rows, after the mean row is subtracted from each.
class CentredCosines {
 public:
  explicit CentredCosines(const FeatureRows& features);
  double operator()(Id u, Id v) const;

 private:
  std::vector<std::vector<double>> rows_;
};

class Pull {
 public:
  Pull(const Network& graph, const FeatureRows& features, double pull, Key seed);

  /// Neither this nor share_degrees() keeps the components' total weights, so call
  /// scale_components() afterwards.
  void add_proposed(Network& latent) const;
  void sharpen(const Network& latent, std::vector<double>& scores) const;
  void share_degrees(Network& output) const;

 private:
  [[nodiscard]] Key grade(std::pair<Id, Id> ends) const;

  const Network& graph_;
  CentredCosines cosine_;
  double pull_;
  std::vector<double> crowding_;
  std::vector<std::pair<Id, Id>> proposed_;
};

}  // namespace goku::reference
