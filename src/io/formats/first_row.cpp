#include "io/formats/first_row.hpp"

#include <algorithm>
#include <string>

#include "io/node_ids.hpp"

namespace goku::io {
namespace {

/// Whether an entry after the first has this node.
bool recurs(const GraphFile& graph, std::int32_t node) {
  return std::find(graph.sources.begin() + 1, graph.sources.end(), node) != graph.sources.end() ||
         std::find(graph.targets.begin() + 1, graph.targets.end(), node) != graph.targets.end();
}

/// Whether the first row may give the graph's size, as "n m", "m n" or Matrix Market's "n n m". It
/// may if exactly m rows follow and none of their ids exceeds n.
bool may_be_size(const Fields& row, const GraphFile& graph) {
  const std::uint64_t rows = graph.sources.size() - 1;
  if (rows < 2 || graph.ids.empty() || graph.sources[1] == graph.targets[1]) return false;
  const auto fits = [&](std::string_view n, std::string_view m) {
    if (parse_id(m) != rows || !parse_id(n)) return false;
    const std::int32_t most =
        std::max(*std::max_element(graph.sources.begin() + 1, graph.sources.end()),
                 *std::max_element(graph.targets.begin() + 1, graph.targets.end()));
    return graph.ids[most] <= *parse_id(n);
  };
  if (row.size() == 3) return row[0] == row[1] && fits(row[0], row[2]);
  // "m n" is rarer, and is suspected only if m is on no edge.
  return row.size() == 2 &&
         (fits(row[0], row[1]) || (fits(row[1], row[0]) && !recurs(graph, graph.sources[0])));
}

bool may_number_columns(const Fields& row, std::string_view line, const GraphFile& graph) {
  for (std::size_t column = 0; column < row.size(); ++column) {
    if (row[column] != std::to_string(column)) return false;
  }
  // An edge list that goku wrote without a header is separated by spaces, so only the other
  // separators raise the suspicion.
  return line.find_first_of(",;\t") != std::string_view::npos && graph.sources.size() > 1 &&
         !recurs(graph, graph.sources[0]) && !recurs(graph, graph.targets[0]);
}

/// Whether the table may be a 3 by 3 adjacency matrix: symmetric, with zeros on the diagonal. A
/// larger matrix is already refused for having too many columns.
bool may_be_matrix(Table& table, const GraphFile& graph) {
  if (table.columns() != 3 || graph.sources.size() != 3) return false;
  std::vector<Fields> rows;
  for (table.restart(); const Fields* row = table.next();) rows.push_back(*row);
  for (std::size_t i = 0; i < 3; ++i) {
    const std::size_t j = (i + 1) % 3;
    if (rows[i].size() < 3 || rows[j].size() < 3) return false;
    if (parse_number<double>(rows[i][i]) != 0 || rows[i][j] != rows[j][i]) return false;
  }
  return true;
}

}  // namespace

void check_first_row(Table& table, const GraphFile& graph) {
  if (graph.sources.empty()) return;
  const Fields& row = table.first_row();
  const auto refuse = [&](const std::string& other, const std::string& advice) {
    table.text().fail_at(table.first_line(), "it is ambiguous whether " + other + "; if so, " +
                                                 advice + "; if these are edges, pass --columns " +
                                                 (row.size() > 2 ? "1,2,3" : "1,2"));
  };
  if (may_be_size(row, graph)) refuse("this line counts the nodes and edges", "start it with #");
  if (may_number_columns(row, table.first_text(), graph)) {
    refuse("this line numbers the columns, as pandas does", "start it with #");
  }
  if (may_be_matrix(table, graph)) refuse("this is an adjacency matrix", "save it as .mtx");
}

}  // namespace goku::io
