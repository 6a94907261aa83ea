#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "goku/array.hpp"
#include "goku/batch.hpp"
#include "goku/context.hpp"
#include "goku/graph.hpp"
#include "goku/solver_report.hpp"

namespace goku {

/// The options of a diagnosis.
struct DiagnoseOptions {
  /// How many hops a network sees, from 1 to 64.
  std::int64_t layers = 4;
  /// A class for each node. A negative class marks an unlabelled node. If this is null, homophily
  /// is not measured.
  IndexPointer labels = nullptr;
  std::uint64_t seed = 0;
};

/// Where a node lies with respect to the sparsest cut.
enum class Region : std::uint8_t { other_component, larger_side, smaller_side };

/// Whether a graph has a bottleneck, and where. The fields from `component_nodes` to
/// `worst_resistances` describe the largest component.
struct Diagnosis {
  std::int64_t nodes = 0;
  std::int64_t edges = 0;
  std::int64_t components = 0;
  std::int64_t component_nodes = 0;
  /// λ₂ of the normalised Laplacian.
  double spectral_gap = 0;
  /// A lower and an upper bound on the diameter, in hops. The diameter is exact where the two
  /// agree.
  std::int64_t diameter = 0;
  std::int64_t diameter_at_most = 0;
  /// The share of pairs of nodes that are within `layers` hops. It comes from a sample of the nodes
  /// unless `share_exact` is true.
  double share_within_layers = 1;
  bool share_exact = true;
  /// The conductance of the sparsest cut found, which is the cut's weight over the smaller of the
  /// two sides' total degrees. The cuts tried split the nodes in the order of the Fiedler vector,
  /// with two nodes or more on each side. It is empty if no cut is under 1.
  std::optional<double> conductance;
  /// The number of nodes on the cut's smaller side.
  std::int64_t cut_nodes = 0;
  /// The edges of the cut. Each source is on the smaller side.
  std::vector<std::int32_t> cut_sources;
  std::vector<std::int32_t> cut_targets;
  /// Up to five nodes of the greatest mean resistance to the others, the worst first, and their
  /// entries on the diagonal of L⁺. Where the diagonal is not computed exactly, they are the worst
  /// of the nodes that random projections propose.
  std::vector<std::int32_t> worst_nodes;
  std::vector<double> worst_resistances;
  /// The region of each node.
  std::vector<Region> regions;
  /// Of all edges with two labelled ends, the share whose ends have one label. It is empty if there
  /// is no such edge.
  std::optional<double> homophily;
  /// A sentence on how far the layers reach. It names no rewiring method, which is what `recommend`
  /// finds.
  std::string advice;
  std::vector<std::string> warnings;
  SolverReport solver = {};
};

/// The diagnoses of a batch of graphs.
struct BatchDiagnosis {
  /// Each graph's diagnosis, in which its nodes count from 0.
  std::vector<Diagnosis> graphs;
  /// The advice for the median graph.
  std::string advice;
  std::vector<std::string> warnings;
  SolverReport solver = {};
};

/// Diagnoses a graph. This runs only on the CPU, which a default context chooses.
Diagnosis diagnose(const Context& context, const GraphView& graph,
                   const DiagnoseOptions& options = {});
/// Diagnoses each graph of a batch, on the CPU.
BatchDiagnosis diagnose(const Context& context, const BatchView& batch,
                        const DiagnoseOptions& options = {});

// The next declaration spells out DeviceGraphView, which Doxygen would confuse with GraphView.

/// Diagnoses a graph whose arrays and labels are on a GPU. The GPU checks the edges and removes
/// repeats. The distinct edges are then copied to the host, which does the rest.
Diagnosis diagnose(const Context& context, const BasicGraphView<Memory::device>& graph,
                   const DiagnoseOptions& options = {});

}  // namespace goku
