// The public write_graph. It takes any GraphView, checks it, and merges repeated edges before
// writing.

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/input_checks.hpp"
#include "core/repeats.hpp"
#include "io/graph_writer.hpp"
#include "io/node_ids.hpp"
#include "io/repeats.hpp"

namespace goku::io {
namespace {

/// A graph with no entries yet, and with room for as many as `graph` lists.
GraphFile with_room_for(const GraphView& graph) {
  const auto entries = larger<Index>(graph.edges, 0);
  GraphFile out;
  out.nodes = graph.nodes;
  out.sources.reserve(entries);
  out.targets.reserve(entries);
  out.weights.reserve(entries);
  return out;
}

void append(GraphFile& graph, const ListedEdge& edge) {
  graph.sources.push_back(Id(edge.u));
  graph.targets.push_back(Id(edge.v));
  graph.weights.push_back(edge.w);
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
  GraphFile listed = with_room_for(graph);
  for (Index i = 0; i < graph.edges; ++i) {
    const ListedEdge edge = listed_edge(graph, i);
    if (!edge.is_valid(graph.nodes)) {
      throw InputError(fmt::format("edge {} ({}, {}) of weight {} does not fit a graph of {} nodes",
                                   i, edge.u, edge.v, edge.w, graph.nodes));
    }
    append(listed, edge);
  }
  const auto ends = [&](Index i) {
    return std::pair<Index, Index>(std::minmax(listed.sources[i], listed.targets[i]));
  };
  const std::vector<std::int64_t> order = order_by_ends(listed);
  const RepeatRule by(graph);
  GraphFile once = with_room_for(graph);
  for (auto next = order.begin(); next != order.end();) {
    const auto [u, v] = ends(*next);
    EdgeEntries entries;
    // A self-loop or a pair of weight 0 is written too, with the largest of its weights.
    double largest = listed.weights[*next];
    for (; next != order.end() && ends(*next) == std::pair(u, v); ++next) {
      const ListedEdge edge{listed.sources[*next], listed.targets[*next], listed.weights[*next]};
      if (edge.takes_part()) entries.add(edge.w, edge.u == u);
      largest = std::max(largest, edge.w);
    }
    if (entries.are_refused(by)) entries.refuse(by, edge_between(u, v));
    append(once, {u, v, entries.count() > 0 ? entries.weight(by.rule) : largest});
  }
  GraphFile names = only_ids(ids);
  add_nodes(names, graph.nodes - names.nodes);
  OutputFile file(path);
  std::vector<std::string> warnings = write_graph(file, once.view(), names);
  file.commit();
  return warnings;
}

}  // namespace goku::io
