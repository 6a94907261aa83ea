#include "reference/graph.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "core/input_checks.hpp"
#include "core/repeats.hpp"

namespace goku::reference {
namespace {

std::vector<std::vector<Id>> neighbour_lists(const Network& graph) {
  std::vector<std::vector<Id>> neighbours(graph.nodes);
  for (const auto& [ends, edge] : graph.edges) {
    neighbours[ends.first].push_back(ends.second);
    neighbours[ends.second].push_back(ends.first);
  }
  return neighbours;
}

}  // namespace

Network read(const GraphView& view) {
  check_shape(view);
  for (Index u = 0; view.offsets && u <= view.nodes; ++u) {
    if (!is_valid_offset(view.offsets, u, view.nodes, view.edges))
      refuse_row_offset(u, view.offsets[u], view.edges);
  }
  Network graph{static_cast<Id>(view.nodes), {}, {}};
  std::map<Ends, EdgeEntries> entries;
  Oddities oddities;
  double largest_weight = 0;
  for (Index i = 0; i < view.edges; ++i) {
    const ListedEdge listed = listed_edge(view, i);
    if (!listed.is_valid(view.nodes)) refuse_edge(i, listed, view.nodes);
    if (listed.u != listed.v && !listed.takes_part())
      ++(listed.w == 0 ? oddities.zeros : oddities.faint);
    if (!listed.takes_part()) continue;
    const std::pair<Id, Id> ends = std::minmax(listed.u, listed.v);
    Edge& edge = graph.edges.try_emplace(ends, Edge{listed.w, i}).first->second;
    entries[ends].add(listed.w, listed.u < listed.v);
    if (view.protected_edges != nullptr && view.protected_edges[i] != 0) edge.is_protected = true;
  }
  const RepeatRule by(view);
  for (auto& [ends, edge] : graph.edges) {
    const EdgeEntries& own = entries[ends];
    if (own.are_refused(by)) own.refuse(by, edge_between(ends.first, ends.second));
    oddities.conflicts += Index(!by.is_given && own.differ());
    edge.w = own.weight(by.rule);
    largest_weight = std::max(largest_weight, edge.w);
  }
  check_faint_weights(oddities.faint, largest_weight);
  graph.warnings = input_warnings(oddities);
  return graph;
}

Graph write(const Network& graph) {
  Graph out;
  out.nodes = graph.nodes;
  for (const auto& [ends, edge] : graph.edges) {
    out.sources.push_back(ends.first);
    out.targets.push_back(ends.second);
    out.weights.push_back(edge.w);
    out.origins.push_back(edge.origin);
  }
  return out;
}

Components find_components(const Network& graph) {
  const auto neighbours = neighbour_lists(graph);
  Components components;
  std::vector<bool> seen(graph.nodes);
  for (Id start = 0; start < graph.nodes; ++start) {
    if (seen[start]) continue;
    std::vector<Id> found{start};
    seen[start] = true;
    for (std::size_t next = 0; next < found.size(); ++next) {
      for (const Id v : neighbours[found[next]]) {
        if (!seen[v]) found.push_back(v);
        seen[v] = true;
      }
    }
    std::ranges::sort(found);
    components.push_back(found);
  }
  std::ranges::sort(components, {},
                    [](const auto& nodes) { return std::pair(nodes.size(), nodes[0]); });
  return components;
}

std::vector<Id> component_labels(const Components& components, Id nodes) {
  std::vector<Id> label(nodes);
  for (Id c = 0; c < std::ssize(components); ++c) {
    for (const Id u : components[c]) label[u] = c;
  }
  return label;
}

std::vector<double> weighted_degrees(const Network& graph) {
  std::vector<double> degree(graph.nodes);
  for (const auto& [ends, edge] : graph.edges) {
    degree[ends.first] += edge.w;
    degree[ends.second] += edge.w;
  }
  return degree;
}

std::vector<int> neighbour_counts(const Network& graph) {
  std::vector<int> count(graph.nodes);
  for (const auto& [ends, edge] : graph.edges) {
    ++count[ends.first];
    ++count[ends.second];
  }
  return count;
}

// The bridges are the edges of a breadth-first forest that lie on none of the cycles that the other
// edges close.
std::set<std::pair<Id, Id>> find_bridges(const Network& graph) {
  const auto neighbours = neighbour_lists(graph);
  std::vector<Id> parent(graph.nodes, kNone);
  std::vector<Id> depth(graph.nodes, kNone);
  std::set<std::pair<Id, Id>> bridges;
  for (Id root = 0; root < graph.nodes; ++root) {
    if (depth[root] != kNone) continue;
    depth[root] = 0;
    std::vector<Id> found{root};
    for (std::size_t next = 0; next < found.size(); ++next) {
      const Id u = found[next];
      for (const Id v : neighbours[u]) {
        if (depth[v] != kNone) continue;
        depth[v] = depth[u] + 1;
        parent[v] = u;
        found.push_back(v);
        bridges.insert(std::minmax(u, v));
      }
    }
  }
  for (const auto& [ends, edge] : graph.edges) {
    auto [u, v] = ends;
    if (parent[u] == v || parent[v] == u) continue;
    for (; u != v; u = parent[u]) {
      if (depth[u] < depth[v]) std::swap(u, v);
      bridges.erase(std::minmax(u, parent[u]));
    }
  }
  return bridges;
}

std::vector<double> multiply(const Network& graph, const std::vector<double>& x) {
  std::vector<double> y(graph.nodes);
  for (const auto& [ends, edge] : graph.edges) {
    const double flow = edge.w * (x[ends.first] - x[ends.second]);
    y[ends.first] += flow;
    y[ends.second] -= flow;
  }
  return y;
}

FeatureRows read_features(const GraphView& view) {
  const Features& x = view.features;
  FeatureRows rows(view.nodes);
  for (Index u = 0; u < view.nodes && x.columns > 0; ++u) {
    const Index begin = x.offsets ? x.offsets[u] : u * x.columns;
    const Index end = x.offsets ? x.offsets[u + 1] : begin + x.columns;
    if ((u == 0 && begin != 0) || end < begin || end - begin > x.columns) refuse_feature_layout(u);
    if (end > begin && x.offsets && !(x.indices && x.values)) refuse_feature_layout(u);
    double squares = 0;
    for (Index k = begin, previous = -1; k < end; ++k) {
      const Index column = x.offsets ? x.indices[k] : k - begin;
      if (column <= previous || column >= x.columns) refuse_feature_layout(u);
      if (x.values[k] != 0) rows[u][column] = x.values[k];
      squares += x.values[k] * x.values[k];
      previous = column;
    }
    if (!std::isfinite(squares)) refuse_feature_values(u);
  }
  return rows;
}

}  // namespace goku::reference
