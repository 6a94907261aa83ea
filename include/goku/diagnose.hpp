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

struct DiagnoseOptions {
  /// How many hops a network sees, from 1 to 64.
  std::int64_t layers = 4;
  /// A class for each node. A negative one marks an unlabelled node. Null means no homophily.
  IndexPointer labels = nullptr;
  std::uint64_t seed = 0;
};

/// Where a node lies.
enum class Region : std::uint8_t { other_component, larger_side, smaller_side };

/// Whether a graph has a bottleneck, and where. From `component_nodes` to `worst_resistances`, all
/// is of the largest component.
struct Diagnosis {
  std::int64_t nodes = 0;
  std::int64_t edges = 0;
  std::int64_t components = 0;
  std::int64_t component_nodes = 0;
  /// λ₂ of the normalised Laplacian.
  double spectral_gap = 0;
  /// In hops. It is exact where the two agree, and otherwise a lower bound.
  std::int64_t diameter = 0;
  std::int64_t diameter_at_most = 0;
  /// The share of pairs within `layers` hops: over all nodes, or else over a sample.
  double share_within_layers = 1;
  bool share_exact = true;
  /// The sparsest cut that a sweep of the Fiedler vector finds, with two nodes or more on each
  /// side: its weight over the smaller of the sides' volumes. Empty if none is under 1.
  std::optional<double> conductance;
  /// The nodes on the side that has fewer.
  std::int64_t cut_nodes = 0;
  /// Its edges, each from that side.
  std::vector<std::int32_t> cut_sources;
  std::vector<std::int32_t> cut_targets;
  /// Up to five nodes of the greatest mean resistance to the others, the worst first, and each
  /// one's entry on the diagonal of L⁺. Past 256 nodes, they are the worst that a sketch proposes.
  std::vector<std::int32_t> worst_nodes;
  std::vector<double> worst_resistances;
  /// One for each node.
  std::vector<Region> regions;
  /// Of all edges with two labelled ends, the share whose ends have one label. It is empty if there
  /// is no such edge.
  std::optional<double> homophily;
  /// How far the layers reach, in words. It names no method; `recommend` finds one.
  std::string advice;
  std::vector<std::string> warnings;
  SolverReport solver = {};
};

struct BatchDiagnosis {
  /// Nodes count from 0 within each.
  std::vector<Diagnosis> graphs;
  /// For the median graph.
  std::string advice;
  std::vector<std::string> warnings;
  SolverReport solver = {};
};

/// These run only on the CPU, which a default context then takes.
Diagnosis diagnose(const Context& context, const GraphView& graph,
                   const DiagnoseOptions& options = {});
BatchDiagnosis diagnose(const Context& context, const BatchView& batch,
                        const DiagnoseOptions& options = {});

/// For a graph and labels on a GPU. The GPU checks the edges and removes repeats, and the distinct
/// edges are then copied to the host, which does the rest.
Diagnosis diagnose(const Context& context, const DeviceGraphView& graph,
                   const DiagnoseOptions& options = {});

}  // namespace goku
