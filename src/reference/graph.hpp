#pragma once

// The reference's graph. Nothing in src/reference shares numerical code with the backends.

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "core/types.hpp"
#include "goku/graph.hpp"

namespace goku::reference {

/// An edge's two nodes, the smaller first.
using Ends = std::pair<Id, Id>;

struct Edge {
  double w;
  /// The first position in the caller's arrays, or −1.
  Index origin = kNone;
  bool is_protected = false;
};

struct Network {
  Id nodes = 0;
  /// Keyed by (u, v) with u < v.
  std::map<Ends, Edge> edges;
  std::vector<std::string> warnings;
};

/// Throws InputError.
Network read(const GraphView& view);
Graph write(const Network& graph);

/// Each component's nodes, increasing; components by size, and then by their smallest node.
using Components = std::vector<std::vector<Id>>;
Components find_components(const Network& graph);
std::vector<Id> component_labels(const Components& components, Id nodes);

std::vector<double> weighted_degrees(const Network& graph);
std::vector<int> neighbour_counts(const Network& graph);

/// The edges whose removal would disconnect their two ends.
std::set<std::pair<Id, Id>> find_bridges(const Network& graph);

/// Lx.
std::vector<double> multiply(const Network& graph, const std::vector<double>& x);

/// Each node's non-zero features, by column. Throws InputError.
using FeatureRows = std::vector<std::map<Index, double>>;
FeatureRows read_features(const GraphView& view);

}  // namespace goku::reference
