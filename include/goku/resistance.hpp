#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "goku/array.hpp"
#include "goku/batch.hpp"
#include "goku/context.hpp"
#include "goku/graph.hpp"
#include "goku/solver_report.hpp"

namespace goku {

namespace detail {
template <Memory M>
class Sketch;
}

/// How accurate effective resistances are to be.
struct ResistanceOptions {
  /// The root mean square of the relative error, from 0 to 0.5. For edges it holds in each
  /// biconnected block. 0 asks for exact values, to 1e-9, which take time quadratic in the graph's
  /// size unless its Laplacian has a cheap sparse factor.
  double error = 0.05;
  std::uint64_t seed = 0;
};

/// The effective resistance between the ends of every edge.
template <Memory M>
struct BasicResistances {
  /// The input's distinct edges.
  BasicGraph<M> graph;
  /// The resistance of each edge of `graph`. A bridge of weight w has exactly 1/w.
  Array<double, M> values;
  /// Whether the values are exact, to 1e-9. The errors and `projections` are then 0.
  bool exact = true;
  /// The RMS relative error over all edges, estimated from the projections' own variance.
  double estimated_error = 0;
  /// The random projections used.
  std::int64_t projections = 0;
  std::vector<std::string> warnings;
  /// The relative error that the worst edge is likely to have.
  double estimated_worst_error = 0;
  SolverReport solver = {};
};

using Resistances = BasicResistances<Memory::host>;
using DeviceResistances = BasicResistances<Memory::device>;

/// Finds the effective resistance of every edge. It adds random projections until their variance
/// meets `options.error`, unless exact values are cheaper.
template <Memory M = Memory::host>
BasicResistances<M> effective_resistance(const Context& context, const BasicGraphView<M>& graph,
                                         const ResistanceOptions& options = {});

/// The effective resistances of some pairs of nodes: infinite across components.
template <Memory M>
struct BasicPairResistances {
  Array<double, M> values;
  /// Whether they are exact, to 1e-9.
  bool exact = true;
  /// A bound on each pair's RMS relative error; 0 when `exact`.
  double estimated_error = 0;
  std::vector<std::string> warnings;
  SolverReport solver = {};
};

using PairResistances = BasicPairResistances<Memory::host>;
using DevicePairResistances = BasicPairResistances<Memory::device>;

/// Finds the effective resistance of each pair. It solves for each pair, unless `options.error`
/// allows random projections that take less time.
template <Memory M = Memory::host>
BasicPairResistances<M> pair_resistances(const Context& context, const BasicGraphView<M>& graph,
                                         const BasicPairsView<M>& pairs,
                                         const ResistanceOptions& options = {.error = 0});

/// The sum of effective resistances over all connected pairs of nodes.
struct TotalResistance {
  double value = 0;
  /// The standard error of an estimate from random vectors. It is 0 when `exact` is true.
  double standard_error = 0;
  bool exact = true;
  std::vector<std::string> warnings = {};
  SolverReport solver = {};
};

/// Finds the total resistance. It adds random vectors until the standard error is at most
/// `options.error` times the value, unless the exact value is cheaper.
template <Memory M = Memory::host>
TotalResistance total_resistance(const Context& context, const BasicGraphView<M>& graph,
                                 const ResistanceOptions& options = {});

/// Answers any number of pair queries with no further solve. It holds 2/error² numbers for each
/// node, 800 by default, and keeps its context alive. For exact values, use LaplacianSolver.
template <Memory M>
class BasicResistanceSketch {
 public:
  /// `options.error` bounds each pair's RMS relative error, and is at least 0.005.
  BasicResistanceSketch(const Context& context, const BasicGraphView<M>& graph,
                        const ResistanceOptions& options = {});

  /// Each pair's effective resistance: exact for a bridge, and infinite across components.
  [[nodiscard]] Array<double, M> resistances(const BasicPairsView<M>& pairs) const;

  /// Warnings about the graph, one sentence each.
  [[nodiscard]] const std::vector<std::string>& warnings() const;

 private:
  std::shared_ptr<detail::Sketch<M>> sketch_;
};

using ResistanceSketch = BasicResistanceSketch<Memory::host>;
using DeviceResistanceSketch = BasicResistanceSketch<Memory::device>;

/// The total resistance of each graph of a batch.
template <Memory M>
struct BasicTotalResistances {
  Array<double, M> values;
  /// Each value's standard error. It is 0 where the value is exact, as for small graphs.
  Array<double, M> standard_errors;
  std::vector<std::string> warnings;
  SolverReport solver = {};
};

using TotalResistances = BasicTotalResistances<Memory::host>;
using DeviceTotalResistances = BasicTotalResistances<Memory::device>;

/// Finds the total resistance of each graph of a batch.
template <Memory M>
BasicTotalResistances<M> total_resistance(const Context& context, const BasicBatchView<M>& batch,
                                          const ResistanceOptions& options = {});

}  // namespace goku
