#include "io/formats/sides.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "io/node_ids.hpp"
#include "io/text/names.hpp"

namespace goku::io {
namespace {

void refuse_shared_id(const Table& table, const EdgeColumns& columns, const GraphFile& graph) {
  std::vector<bool> is_source(graph.nodes);
  for (const std::int32_t node : graph.sources) is_source[node] = true;
  for (const std::int32_t node : graph.targets) {
    if (!is_source[node]) continue;
    table.text().fail_at(
        table.header_line(),
        fmt::format("the columns {} and {} seem to hold two kinds of thing, but both have the id "
                    "{}; if it means two nodes, pass --bipartite, and if one, --columns {},{}{}",
                    quote(table.header()[columns.source]), quote(table.header()[columns.target]),
                    quote(graph.name(node)), columns.source + 1, columns.target + 1,
                    columns.weight ? fmt::format(",{}", *columns.weight + 1) : ""));
  }
}

// The prefixes for the names of the sources and of the targets. Neither prefix starts with the
// other, so no name can be on both sides.
std::array<std::string, 2> side_prefixes(const Table& table, const EdgeColumns& columns) {
  if (table.header_line() != 0) {
    const auto prefix = [&](std::size_t column) {
      table.text().expect_utf8(table.header()[column]);
      return normalized(table.header()[column]) + ':';
    };
    const std::string source = prefix(columns.source);
    const std::string target = prefix(columns.target);
    if (!source.starts_with(target) && !target.starts_with(source)) return {source, target};
  }
  return {"source:", "target:"};
}

void split_sides(const Table& table, const EdgeColumns& columns, GraphFile& graph) {
  const std::array<std::string, 2> prefixes = side_prefixes(table, columns);
  const std::array sides = {&graph.sources, &graph.targets};
  std::vector<std::string> names;
  std::map<std::string, std::string> spellings;
  // Names are in increasing order, so the side with the lesser prefix comes first.
  const int lesser = prefixes[0] < prefixes[1] ? 0 : 1;
  for (const int side : {lesser, 1 - lesser}) {
    std::vector<std::int32_t> new_node(graph.nodes, -1);
    std::vector<std::pair<std::string, std::int32_t>> members;
    for (const std::int32_t node : *sides[side]) {
      if (std::exchange(new_node[node], 0) == 0) continue;
      members.emplace_back(graph.names.empty() ? graph.name(node) : graph.names[node], node);
    }
    std::ranges::sort(members);
    check_count(table.text().name(), std::ssize(names) + std::ssize(members), "nodes");
    for (const auto& [id, node] : members) {
      new_node[node] = static_cast<std::int32_t>(names.size());
      names.push_back(prefixes[side] + id);
      if (graph.spellings.contains(id)) spellings[names.back()] = prefixes[side] + graph.name(node);
    }
    for (std::int32_t& node : *sides[side]) node = new_node[node];
  }
  graph.nodes = std::ssize(names);
  graph.ids.clear();
  graph.names = std::move(names);
  graph.spellings = std::move(spellings);
}

}  // namespace

void settle_sides(const Table& table, const EdgeColumns& columns, const ReadOptions& options,
                  GraphFile& graph) {
  const auto is_known = [&](const std::string& name) {
    return options.made_from != nullptr && find_node(*options.made_from, name);
  };
  if (!options.bipartite) {
    if (columns.two_kinds) refuse_shared_id(table, columns, graph);
  } else if (std::ranges::none_of(graph.names, is_known)) {
    split_sides(table, columns, graph);
  }
}

}  // namespace goku::io
