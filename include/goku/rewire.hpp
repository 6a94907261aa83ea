#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "goku/array.hpp"
#include "goku/context.hpp"
#include "goku/graph.hpp"
#include "goku/solver_report.hpp"

namespace goku {

/// GOKU and its variants.
enum class Method {
  goku,           ///< Keeps the components and the spectrum, and lowers total resistance.
  goku_paper,     ///< The paper as written. It may split or join components.
  goku_densify,   ///< Only adds edges. It takes no β.
  goku_sparsify,  ///< Only removes edges. It takes no α.
  goku_features,  ///< Joins nodes of like features, at a cost in spectrum and resistance.
};

/// "goku", "goku-paper", "goku-densify", "goku-sparsify" or "goku-features".
std::string_view name(Method method);

/// What densification scores the missing edges by.
enum class Guide {
  fiedler,     ///< The Fiedler vector, as in the paper. It sees one bottleneck in each component.
  resistance,  ///< The fall in total resistance that an edge would bring, from a sketch.
};

/// "fiedler" or "resistance".
std::string_view name(Guide guide);

/// The most edges that densification may add.
inline constexpr std::int64_t kMaxAlpha = 33'554'431;

/// The options of GOKU. m is the number of distinct edges in the input.
struct RewireOptions {
  Method method = Method::goku;
  /// How many edges densification adds. The default is 5% of m, or 4% with Guide::resistance, and
  /// at least 2. For goku_paper it is 20. Under the other methods a node gains at most max(4, its
  /// degree) new edges, unless more edges than the default are asked for and do not fit.
  std::optional<std::int64_t> alpha = std::nullopt;
  /// The output has ⌊β·m⌋ edges, or a spanning forest's if that is more. 0.5 < β ≤ 1.
  /// The default is 1; 0.8 for goku_sparsify.
  std::optional<double> beta = std::nullopt;
  /// The same seed, build and device give the same bits.
  std::uint64_t seed = 0;
  /// Measure total resistance and, for Method::goku at β = 1, draw again until it falls.
  bool verify = true;
  /// What scores the candidates for new edges. goku_paper and goku_sparsify take only
  /// Guide::fiedler.
  Guide guide = Guide::fiedler;
  /// How strongly the features decide the edges, only for goku_features. 0 gives the result of
  /// Method::goku, and at the default of 1 the features lead.
  std::optional<double> pull = std::nullopt;
  /// Take the precise steps at any size, as goku_paper and goku_sparsify always do. Otherwise a
  /// graph of over 50,000 edges takes rough steps, which are several times as fast and about as
  /// good.
  bool precise = false;
};

/// Total resistance, the sum of effective resistances over all connected pairs of nodes.
struct ResistanceChange {
  double before = 0;
  double after = 0;
  /// The standard error of after − before, from random probes. 0 when `exact`.
  double change_standard_error = 0;
  bool exact = true;
  /// Each total's own standard error, which is usually far larger. 0 for one that is exact.
  double standard_error_before = 0;
  double standard_error_after = 0;
};

/// The wall-clock time of one step, summed over draws. On a GPU, a step's last kernels may count
/// towards the next step. GOKU's dense path has only the steps "graph" and "dense".
struct StepTime {
  std::string step;
  double seconds = 0;
};

/// What a rewiring did.
struct RewireReport {
  /// Distinct edges in the input.
  std::int64_t edges_before = 0;
  /// Connected components, isolated nodes included.
  std::int64_t components = 0;
  /// Output edges that the input lacks.
  std::int64_t added = 0;
  /// Input edges that the output lacks.
  std::int64_t removed = 0;
  /// How many candidate graphs GOKU or `swap` drew, 8 at most. It is 0 for the other methods.
  int draws = 0;
  /// Whether the output is the input, weights included. A warning says why.
  bool unchanged = false;
  /// The total resistance before and after. It is empty without `verify`.
  std::optional<ResistanceChange> total_resistance;
  /// The relative change of the Laplacian's eigenvalues, as in Comparison. Only goku_features gives
  /// it, with `verify`. It is an estimate where a component has over 500 nodes.
  std::optional<double> spectral_error;
  /// The share of the true nearest neighbours that goku_features found. It is empty if there was no
  /// search.
  std::optional<double> search_recall;
  /// Each step's time, in the order in which the steps first ran.
  std::vector<StepTime> step_seconds;
  /// Warnings for the user, one sentence each.
  std::vector<std::string> warnings;
  /// The most by which an input node's number of neighbours rose.
  std::int64_t largest_degree_gain = 0;
  SolverReport solver = {};
  /// Which of "guide", "resistances" and "verify" ran in their rough form. See
  /// RewireOptions::precise.
  std::vector<std::string> rough_steps = {};
};

/// A rewired graph and its report.
template <Memory M>
struct BasicRewired {
  BasicGraph<M> graph;
  RewireReport report;
  /// Each edge's type: 0 if the input has it, and 1 if it is new. For LASER, a new edge's type is
  /// its ends' distance minus 1. In a hierarchy, it is 1 from a node to its cluster and 3 between
  /// clusters. The type 2 is reserved for the direction from a cluster down to its member.
  Array<std::int32_t, M> types = {};
  /// For each edge, 0 if the input has it, and otherwise the step that added it, from 1.
  Array<std::int32_t, M> steps = {};
  /// Each node's level and parent, which only a method that adds nodes gives. New nodes follow the
  /// input's, whose level is 0. A node's parent is the node of its cluster, or −1.
  Array<std::int32_t, M> levels = {};
  Array<std::int32_t, M> parents = {};
};

using Rewired = BasicRewired<Memory::host>;
using DeviceRewired = BasicRewired<Memory::device>;

/// Adds the edges that the graph's bottlenecks lack, then samples back down by effective resistance
/// and by the similarity of `graph.features`. The output has no self-loops. Except under
/// Method::goku_paper, it has the input's components, each with its total weight.
template <Memory M = Memory::host>
BasicRewired<M> rewire(const Context& context, const BasicGraphView<M>& graph,
                       const RewireOptions& options = {});

}  // namespace goku
