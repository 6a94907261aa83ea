#pragma once

// The part of a recommendation that runs on a backend, as the host's part sees it.

#include <string>
#include <vector>

#include "core/types.hpp"
#include "goku/recommend.hpp"

namespace goku {

/// A matrix on the host as panels: each has 16 of its columns, row-major. Spare columns hold 0.
using HostPanels = std::vector<std::vector<double>>;
inline constexpr int kTrialPanelWidth = 16;

/// What all the trials on one graph share.
struct TrialData {
  /// The features, reduced to at most 64 columns, with a row for each node.
  HostPanels features;
  /// The labelled nodes, increasing.
  std::vector<Id> labelled;
  /// The values to predict, with a row for each labelled node. Each column has the mean 0.
  HostPanels targets;
  Key seed = 0;
};

/// Holds a graph and its TrialData on a device.
class Predictor {
 public:
  virtual ~Predictor() = default;
  /// Each labelled node's targets minus their prediction from the other labelled nodes, after
  /// `layers` layers of a gcn or a relational network. A null `rewired` stands for the input. Each
  /// `draw` gives a relational network other random weights.
  virtual HostPanels errors(const Rewired* rewired, Network network, Index layers, int draw) = 0;

  /// The number of the input's distinct edges, and the warnings from reading them.
  Index edges = 0;
  std::vector<std::string> warnings;
};

}  // namespace goku
