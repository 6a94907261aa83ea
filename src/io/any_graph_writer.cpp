// The public write_graph. It takes any GraphView, checks it, and merges repeated edges before
// writing.

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/input_checks.hpp"
#include "core/repeats.hpp"
#include "io/graph_writer.hpp"
#include "io/node_ids.hpp"

namespace goku::io {
namespace {

std::pair<Index, Index> ends_of(const ListedEdge& edge) {
  return {smaller(edge.u, edge.v), larger(edge.u, edge.v)};
}

/// The positions of a valid graph's entries, sorted by their ends and then by position. A counting
/// sort by the lower end leaves only each node's few entries to compare.
std::vector<Index> order_by_ends(const std::vector<ListedEdge>& edges, Index nodes) {
  std::vector<Index> next(nodes + 1);
  for (const ListedEdge& edge : edges) ++next[ends_of(edge).first + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<Index> order(edges.size());
  for (Index i = 0; i < std::ssize(edges); ++i) order[next[ends_of(edges[i]).first]++] = i;
  for (Index u = 0, begin = 0; u < nodes; begin = next[u++]) {
    std::ranges::sort(order.begin() + begin, order.begin() + next[u], {},
                      [&](Index i) { return std::pair(ends_of(edges[i]).second, i); });
  }
  return order;
}

}  // namespace

std::vector<std::string> write_graph(const std::filesystem::path& path, const GraphView& graph,
                                     const GraphFile& ids) {
  check_graph_output(path);
  if (graph.nodes < ids.nodes || graph.nodes > kMaxCount) {
    throw InputError(
        fmt::format("the graph has {} nodes, but the ids are for {}", graph.nodes, ids.nodes));
  }
  if (graph.edges > 0 && !(graph.targets && (graph.sources || graph.offsets))) {
    throw InputError("the graph has edges, but `sources` or `targets` is null");
  }
  for (Index u = 0; !graph.sources && graph.offsets && u <= graph.nodes; ++u) {
    if (!is_valid_offset(graph.offsets, u, graph.nodes, graph.edges)) {
      throw InputError(fmt::format("the rows' offsets must rise from 0 to {}, but offset {} is {}",
                                   graph.edges, u, graph.offsets[u]));
    }
  }
  std::vector<ListedEdge> edges;
  edges.reserve(larger<Index>(graph.edges, 0));
  for (Index i = 0; i < graph.edges; ++i) {
    const ListedEdge edge = listed_edge(graph, i);
    if (!edge.is_valid(graph.nodes)) {
      throw InputError(fmt::format("edge {} ({}, {}) of weight {} does not fit a graph of {} nodes",
                                   i, edge.u, edge.v, edge.w, graph.nodes));
    }
    edges.push_back(edge);
  }
  const std::vector<Index> order = order_by_ends(edges, graph.nodes);
  const RepeatRule by(graph);
  GraphFile once;
  once.nodes = graph.nodes;
  once.sources.reserve(edges.size());
  once.targets.reserve(edges.size());
  once.weights.reserve(edges.size());
  for (auto next = order.begin(); next != order.end();) {
    const auto [u, v] = ends_of(edges[*next]);
    EdgeEntries entries;
    // A self-loop or a pair of weight 0 is written too, with the largest of its weights.
    double largest = edges[*next].w;
    for (; next != order.end() && ends_of(edges[*next]) == std::pair(u, v); ++next) {
      const ListedEdge& edge = edges[*next];
      if (edge.takes_part()) entries.add(edge.w, edge.u == u);
      largest = std::max(largest, edge.w);
    }
    if (entries.are_refused(by)) entries.refuse(by, edge_between(u, v));
    once.sources.push_back(Id(u));
    once.targets.push_back(Id(v));
    once.weights.push_back(entries.count() > 0 ? entries.weight(by.rule) : largest);
  }
  GraphFile names = only_ids(ids);
  add_nodes(names, graph.nodes - names.nodes);
  OutputFile file(path);
  std::vector<std::string> warnings = write_graph(file, once.view(), names);
  file.commit();
  return warnings;
}

}  // namespace goku::io
