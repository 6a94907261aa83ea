#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "goku/array.hpp"
#include "goku/context.hpp"
#include "goku/graph.hpp"
#include "goku/methods.hpp"
#include "goku/solver_report.hpp"

namespace goku {

/// The kind of network that a trial stands in for.
enum class Network : std::uint8_t {
  both,        ///< Tries each of the other two.
  gcn,         ///< Mixes a node with its neighbours, and ignores the edges' types.
  relational,  ///< Has weights for the node itself and for each type of edge, as an RGCN does.
};

/// "both", "gcn" or "relational".
std::string_view name(Network network);

/// What a network is to predict for each node, in host arrays. Give `labels` or `targets`.
struct Task {
  /// A class for each node. A negative one marks an unlabelled node.
  IndexPointer labels = nullptr;
  /// A row of `columns` finite numbers for each node: real targets, or binary labels as 0 and 1.
  RealPointer targets = nullptr;
  std::int64_t columns = 1;
  /// A byte for each node, which is not 0 if its label or targets may be read. The other nodes'
  /// labels change no bit of the result. Null allows all nodes.
  const std::uint8_t* mask = nullptr;
};

/// The options of `recommend`.
struct RecommendOptions {
  Network network = Network::both;
  /// The network's depth, from 1 to 64. The default is 2 for a GCN, and 4 for a relational network.
  std::optional<std::int64_t> layers = std::nullopt;
  /// The candidates to try, by name: "mlp", "virtual-node" or any method's. No rewiring is always
  /// tried. Empty takes the usual ones, which docs/recommend.md lists.
  std::vector<std::string> methods = {};
  std::uint64_t seed = 0;
};

/// An option of a method that a trial sets.
struct Setting {
  std::string name;
  double value = 0;
};

/// One candidate under one network. Scores and gains are in points, which are percent.
struct Trial {
  /// "none", "mlp", "virtual-node" or a method's name.
  std::string name;
  /// The method's options that the trial sets, besides the seed.
  std::vector<Setting> options;
  Network network = Network::gcn;
  double score = 0;
  /// The score minus the score of no rewiring under the same network.
  double gain = 0;
  /// The gain's interval. The intervals of all trials hold together with a confidence of 95%.
  double low = 0;
  double high = 0;
};

/// The change that a task gains most from, with the trials that show it.
struct Recommendation {
  /// The name of the trial that is recommended.
  std::string best;
  /// The network that the recommended trial needs. For "mlp", it is the network that the MLP beat.
  Network network = Network::gcn;
  /// What to pass to `rewire`. It is empty for "none" and "mlp".
  std::optional<MethodOptions> method;
  /// The options that the trial set in `method`, besides the seed.
  std::vector<Setting> options;
  /// "accuracy" for three classes or more, and otherwise "r2", the share of variance explained.
  std::string metric;
  /// How many nodes' labels were read.
  std::int64_t labelled = 0;
  /// For each name, its best trial under `network`, from the greatest gain down.
  std::vector<Trial> gains;
  /// Every trial, in the order in which they ran.
  std::vector<Trial> trials;
  /// A sentence for each candidate that was left out, with the reason.
  std::vector<std::string> skipped;
  /// The recommendation in a sentence.
  std::string advice;
  std::vector<std::string> warnings;
  /// What the solver did in the rewiring by `method`.
  SolverReport solver = {};
};

/// Finds whether a rewiring helps to predict `task` from `graph.features`, and trains no network.
/// It propagates the features over each candidate graph, and scores a ridge regression by leaving
/// out one node at a time. It recommends a change only where the gain's interval is above 0.
///
/// Throws InputError without features, or with fewer than 20 labelled nodes.
Recommendation recommend(const Context& context, const GraphView& graph, const Task& task,
                         const RecommendOptions& options = {});

}  // namespace goku
