#include "io/tables/node_table.hpp"

#include <fmt/format.h>

#include "io/node_ids.hpp"
#include "io/tables/matching.hpp"
#include "io/text/column_names.hpp"
#include "io/text/names.hpp"

namespace goku::io {
namespace {

// pandas names columns 0, 1, 2 and so on, unless told otherwise.
bool counts_from_0(const Fields& row, std::size_t first_column) {
  for (std::size_t column = first_column; column < row.size(); ++column) {
    if (row[column] != std::to_string(column - first_column)) return false;
  }
  return true;
}

// Whether `ids` are 0 to n − 1 in some order, for a graph whose format counts from 1.
bool are_one_lower(const Fields& ids, const GraphFile& graph) {
  if (graph.is_list() || std::ssize(ids) != graph.nodes) return false;
  std::vector<bool> seen(ids.size());
  for (const std::string_view field : ids) {
    const auto id = parse_id(field);
    if (!id || *id >= seen.size() || seen[*id]) return false;
    seen[*id] = true;
  }
  return true;
}

// Whether `ids` include at least 90% of the graph's nodes. Not all are required, so that a lost or
// repeated row is reported as such, and does not make the column of ids pass for values.
bool has_most_nodes(const Fields& ids, const GraphFile& graph) {
  std::vector<bool> seen(graph.nodes);
  for (const std::string_view field : ids) {
    if (const auto node = find_node(graph, field)) seen[*node] = true;
  }
  return graph.nodes > 0 && 10 * std::count(seen.begin(), seen.end(), true) >= 9 * graph.nodes;
}

template <class T>
void sort_distinct(std::vector<T>& values) {
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());
}

}  // namespace

NodeTable::NodeTable(TextReader& text, GraphFile& graph, std::string_view cure)
    : Table(text, cure) {
  warn_of_titles(graph.warnings);
  settle_header(graph);
  if (first_row().empty()) text.fail_at(0, "has no rows");
  const auto id_column = find_id_column(graph);
  for (std::size_t column = 0; column < columns(); ++column) {
    if (column != id_column) value_columns_.push_back(column);
  }
  if (id_column) {
    match_ids(*id_column, graph);
  } else {
    match_rows(graph, std::ssize(read_column(0)), text.name());
  }
}

void NodeTable::settle_header(const GraphFile& graph) {
  const Fields& row = first_row();
  if (header_line() != 0 || row.empty() || (!is_number(row[0]) && find_node(graph, row[0]))) return;
  const bool has_words = std::ranges::none_of(row, is_number);
  const bool has_heading =
      std::ranges::any_of(row, names_nodes) || std::ranges::any_of(row, names_labels);
  if ((has_words && has_heading) ||
      ((row[0].empty() || names_nodes(row[0])) && counts_from_0(row, 1))) {
    take_header();
  } else if (counts_from_0(row, 0) && std::ssize(read_column(0)) == graph.nodes + 1) {
    text().fail_at(
        first_line(),
        "it is ambiguous whether this line numbers the columns or is a node's row, as "
        "there is one row more than there are nodes; remove it, or add a header of words");
  }
}

Fields NodeTable::read_column(std::size_t column) {
  Fields fields;
  while (const Fields* row = next()) {
    expect_fields(columns(), columns());
    fields.push_back((*row)[column]);
  }
  restart();
  return fields;
}

std::optional<std::size_t> NodeTable::find_id_column(GraphFile& graph) {
  if (columns() == 1) return std::nullopt;
  for (std::size_t column = 0; column < header().size(); ++column) {
    // If the graph's ids are numbers, a column headed "name" holds values and not ids.
    const bool may_match = !graph.names.empty() || lower_case(header()[column]) != "name";
    if (names_nodes(header()[column]) && may_match) return column;
  }
  const Fields first = read_column(0);
  const bool has_words = 2 * std::ranges::count_if(first, is_number) < std::ssize(first);
  if ((has_words && !graph.names.empty()) || (header_line() != 0 && header()[0].empty())) return 0;
  if (!has_most_nodes(first, graph) && !are_one_lower(first, graph)) return std::nullopt;
  graph.warnings.push_back(fmt::format(
      R"(The first column of {} holds the graph's ids, so it was taken for them. A header that )"
      R"(names a column "id" settles this.)",
      text().name()));
  return 0;
}

void NodeTable::add_missing_nodes(std::size_t column, GraphFile& graph) {
  GraphFile missing;
  while (const Fields* row = next()) {
    const std::string_view field = (*row)[column];
    if (find_node(graph, field)) continue;
    if (!graph.names.empty()) {
      check_name(text(), field, graph.exact_names);
      missing.names.push_back(graph.exact_names ? std::string(field)
                                                : normalized(unguarded(field)));
      continue;
    }
    const auto id = parse_id(field);
    if (!id) text().fail(id_problem(field));
    if (!graph.is_list() && graph.nodes > 0) {
      text().fail(fmt::format("the graph has no node {}; its ids are 1 to {}", *id, graph.nodes));
    }
    missing.ids.push_back(*id);
  }
  restart();
  if (!missing.is_list()) return;
  sort_distinct(missing.ids);
  sort_distinct(missing.names);
  graph.warnings.push_back(fmt::format(
      "Ids in {} that are on no edge became isolated nodes: {} of them, such as {}.", text().name(),
      missing.ids.size() + missing.names.size(), quote(missing.name(0))));
  add_nodes(graph, missing);
}

void NodeTable::match_ids(std::size_t column, GraphFile& graph) {
  const bool one_lower = are_one_lower(read_column(column), graph);
  if (one_lower) {
    graph.warnings.push_back(fmt::format(
        "The ids in {} count from 0 and the graph's from 1, so id 0 was taken as node 1.",
        text().name()));
  } else {
    add_missing_nodes(column, graph);
  }
  std::vector<std::int64_t> line_of_node(graph.nodes);
  while (const Fields* row = next()) {
    const std::string_view field = (*row)[column];
    const auto node =
        one_lower ? static_cast<std::int32_t>(*parse_id(field)) : *find_node(graph, field);
    if (line_of_node[node] != 0) {
      text().fail(fmt::format("the node {} already has a row, on line {}", quote(field),
                              line_of_node[node]));
    }
    line_of_node[node] = text().line_number();
    node_of_row_.push_back(node);
  }
  restart();
  if (const auto bare = std::ranges::find(line_of_node, 0); bare != line_of_node.end()) {
    text().fail_at(
        0, fmt::format("has {} rows, but none for the graph's node {}{}{}", node_of_row_.size(),
                       quote(graph.name(bare - line_of_node.begin())),
                       graph.names.empty() ? "" : kExactNames, cure()));
  }
}

}  // namespace goku::io
