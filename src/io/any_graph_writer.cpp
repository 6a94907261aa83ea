// The public write_graph. It takes any GraphView, checks it, and merges repeated edges before
// writing.

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "core/input_checks.hpp"
#include "core/repeats.hpp"
#include "io/graph_writer.hpp"
#include "io/node_ids.hpp"

namespace goku::io {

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
  for (Index i = 0; i < graph.edges; ++i) {
    const ListedEdge edge = listed_edge(graph, i);
    if (!edge.is_valid(graph.nodes)) {
      throw InputError(fmt::format("edge {} ({}, {}) of weight {} does not fit a graph of {} nodes",
                                   i, edge.u, edge.v, edge.w, graph.nodes));
    }
    edges.push_back(edge);
  }
  const auto ends = [](const ListedEdge& e) {
    return std::pair(smaller(e.u, e.v), larger(e.u, e.v));
  };
  std::ranges::stable_sort(edges, {}, ends);
  const RepeatRule by(graph);
  GraphFile once;
  once.nodes = graph.nodes;
  for (auto edge = edges.begin(); edge != edges.end();) {
    const auto [u, v] = ends(*edge);
    EdgeEntries entries;
    // A self-loop or a pair of weight 0 is written too, with the largest of its weights.
    double largest = edge->w;
    for (; edge != edges.end() && ends(*edge) == std::pair(u, v); ++edge) {
      if (edge->takes_part()) entries.add(edge->w, edge->u == u);
      largest = std::max(largest, edge->w);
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
