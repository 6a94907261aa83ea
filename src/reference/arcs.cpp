#include "reference/arcs.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>
#include <vector>

#include "core/input_checks.hpp"
#include "core/repeats.hpp"

namespace goku::reference {
namespace {

struct ListedArc {
  Index source;
  Index target;
  double weight;
  Index origin;
  Index type = 0;
  Index step = 0;
};

/// The input's entries, which are the columns of an edge_index, with their nodes numbered as in the
/// result.
std::vector<ListedArc> columns_of(const GraphView& input, const MadeGraph& made) {
  const auto renumbered = [&](Index u) {
    if (made.graphs == 0) return u;
    Index graph = 0;
    while (made.offsets_before[graph + 1] <= u) ++graph;
    return u - made.offsets_before[graph] + made.offsets_after[graph];
  };
  std::vector<ListedArc> columns;
  for (Index i = 0; i < input.edges; ++i) {
    const ListedEdge edge = listed_edge(input, i);
    columns.push_back({renumbered(edge.u), renumbered(edge.v), edge.w, i});
  }
  return columns;
}

/// The columns of each edge of `made`, in the input's order.
std::vector<std::vector<ListedArc*>> columns_by_edge(std::vector<ListedArc>& columns,
                                                     const MadeGraph& made) {
  std::map<std::pair<Index, Index>, std::vector<ListedArc*>> by_ends;
  for (ListedArc& column : columns)
    by_ends[std::minmax(column.source, column.target)].push_back(&column);
  std::vector<std::vector<ListedArc*>> out(made.edges);
  for (Index e = 0; e < made.edges; ++e) out[e] = by_ends[{made.sources[e], made.targets[e]}];
  return out;
}

}  // namespace

Arcs list_arcs(const GraphView& input, const MadeGraph& made, ArcRule rule) {
  std::vector<ListedArc> columns = columns_of(input, made);
  std::vector<bool> stays(columns.size());
  for (const ListedArc& column : columns) {
    stays[column.origin] = column.source == column.target ||
                           (rule == ArcRule::own_columns && column.weight < kMinWeight);
  }
  const auto by_edge = columns_by_edge(columns, made);
  std::vector<ListedArc> of_edges;
  for (Index e = 0; e < made.edges; ++e) {
    const bool is_old = made.origins[e] != kNone;
    if (is_old && rule != ArcRule::both_directions) {
      EdgeEntries entries;
      for (const ListedArc* column : by_edge[e]) {
        if (column->weight >= kMinWeight)
          entries.add(column->weight, column->source < column->target);
      }
      const double before = entries.weight(RepeatRule(input).rule);
      for (ListedArc* column : by_edge[e]) {
        stays[column->origin] = true;
        if (made.weights[e] == before || column->weight < kMinWeight) continue;
        column->weight = made.weights[e] * (column->weight / before);
      }
      continue;
    }
    for (const auto& [u, v] : {std::pair(made.sources[e], made.targets[e]),
                               std::pair(made.targets[e], made.sources[e])}) {
      const auto own = std::ranges::find_if(by_edge[e], [source = u](const ListedArc* column) {
        return column->source == source && column->weight >= kMinWeight;
      });
      of_edges.push_back({u, v, made.weights[e],
                          is_old && own != by_edge[e].end() ? (*own)->origin : made.origins[e],
                          made.is_typed ? made.types[e] : 0, made.is_typed ? made.steps[e] : 0});
    }
  }
  std::erase_if(columns, [&](const ListedArc& column) { return !stays[column.origin]; });
  columns.insert(columns.end(), of_edges.begin(), of_edges.end());
  std::ranges::stable_sort(columns, {},
                           [](const ListedArc& arc) { return std::pair(arc.source, arc.target); });

  const auto field = [&]<class T>(T ListedArc::* member) {
    std::vector<T> values(columns.size());
    std::ranges::transform(columns, values.begin(), member);
    return values;
  };
  std::vector<Index> edge_index = field(&ListedArc::source);
  for (const ListedArc& arc : columns) edge_index.push_back(arc.target);
  Arcs out{share(edge_index),
           share(field(&ListedArc::weight)),
           share(field(&ListedArc::origin)),
           {},
           {}};
  if (made.is_typed) {
    out.types = share(field(&ListedArc::type));
    out.steps = share(field(&ListedArc::step));
  }
  return out;
}

SharedArray<double> values_by_column(const GraphView& input, const MadeGraph& made,
                                     const double* values) {
  std::vector<ListedArc> columns = columns_of(input, made);
  std::vector<double> out(columns.size());
  for (const ListedArc& column : columns)
    out[column.origin] = column.source == column.target ? 0 : std::nan("");
  const auto by_edge = columns_by_edge(columns, made);
  for (Index e = 0; e < made.edges; ++e) {
    for (const ListedArc* column : by_edge[e]) out[column->origin] = values[e];
  }
  return share(out);
}

}  // namespace goku::reference
