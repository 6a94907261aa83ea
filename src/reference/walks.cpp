#include "reference/walks.hpp"

#include <map>
#include <vector>

#include "core/walk_checks.hpp"
#include "reference/batch.hpp"
#include "reference/dense.hpp"

namespace goku::reference {
namespace {

/// The rows of A, by column.
using WeightRows = std::vector<std::map<Id, double>>;

void require_both_directions(const GraphView& view, const WeightRows& rows) {
  std::map<Ends, WalkArc> arcs;
  for (Id u = 0; u < view.nodes; ++u) {
    for (const auto& [v, weight] : rows[u]) arcs[{u, v}] = {u, v, 0, 0, weight};
  }
  for (Index i = 0; i < view.edges; ++i) {
    const ListedEdge edge = listed_edge(view, i);
    if (!edge.takes_part()) continue;
    WalkArc& arc = arcs.at({Id(edge.u), Id(edge.v)});
    ++arc.entries;
    arc.own_weight = edge.w;
  }
  for (const auto& [ends, arc] : arcs) {
    if (arc.is_refused(RepeatRule(view))) arc.refuse();
  }
}

void add_loops(const GraphView& view, bool both_directions, WeightRows& rows) {
  std::map<Id, EdgeEntries> loops;
  for (Index i = 0; i < view.edges; ++i) {
    const ListedEdge edge = listed_edge(view, i);
    if (edge.u != edge.v || !loop_as_edge(edge.w).takes_part()) continue;
    if (!loop_as_edge(edge.w).is_valid(2)) refuse_loop(edge.u, edge.w);
    loops[Id(edge.u)].add(edge.w, true);
  }
  RepeatRule by(view);
  by.has_weights = by.has_weights || both_directions;
  for (const auto& [u, entries] : loops) {
    if (entries.are_refused(by)) refuse_loops(u, entries, by);
    rows[u][u] = entries.weight(by.rule);
  }
}

/// Where a walk is after one more step, given its probabilities now.
std::map<Id, double> step_from(const std::map<Id, double>& now, const WeightRows& rows) {
  std::map<Id, double> next;
  for (const auto& [u, probability] : now) {
    double degree = 0;
    for (const auto& [v, weight] : rows[u]) degree += weight;
    for (const auto& [v, weight] : rows[u]) next[v] += probability * (weight / degree);
  }
  return next;
}

}  // namespace

ReturnProbabilities random_walk_encoding(const BatchView& batch, const RandomWalkOptions& options) {
  const Network graph = read(batch);
  check_size(find_components(graph));
  WeightRows rows(graph.nodes);
  for (const auto& [ends, edge] : graph.edges)
    rows[ends.first][ends.second] = rows[ends.second][ends.first] = edge.w;
  if (options.both_directions) require_both_directions(batch.graph, rows);
  add_loops(batch.graph, options.both_directions, rows);
  ReturnProbabilities out{{graph.nodes, options.walk_length, {}}, true, graph.warnings};
  for (Id u = 0; u < graph.nodes; ++u) {
    std::map<Id, double> now = {{u, 1.0}};
    for (Index k = 0; k < options.walk_length; ++k) {
      now = step_from(now, rows);
      out.values.values.push_back(now.contains(u) ? now.at(u) : 0);
    }
  }
  return out;
}

}  // namespace goku::reference
