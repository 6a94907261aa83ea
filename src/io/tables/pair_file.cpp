#include "io/tables/pair_file.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/node_ids.hpp"
#include "io/text/column_names.hpp"
#include "io/text/table.hpp"

namespace goku::io {
namespace {

std::int32_t read_node(const TextReader& text, const GraphFile& graph, std::string_view field) {
  if (const auto node = find_node(graph, field)) return *node;
  if (!graph.names.empty()) text.fail("the graph has no node " + quote(field) + kExactNames);
  const auto id = parse_id(field);
  if (!id) text.fail(id_problem(field));
  if (graph.nodes == 0) text.fail(fmt::format("the graph has no node {}; it is empty", *id));
  text.fail(fmt::format("the graph has no node {}; its ids run from {} to {}{}", *id, graph.id(0),
                        graph.id(graph.nodes - 1),
                        graph.ids.empty() ? "" : ", and are only those on its lines"));
}

}  // namespace

PairFile read_pairs(const std::filesystem::path& path, const GraphFile& graph) {
  TextReader text{InputFile(path)};
  Table table(text);
  PairFile pairs;
  table.warn_of_titles(pairs.warnings);
  if (const Fields& row = table.first_row(); table.header_line() == 0 && names_both_ends(row) &&
                                             !find_node(graph, row[0]) &&
                                             !find_node(graph, row[1])) {
    table.take_header();
  }
  if (table.first_row().empty()) text.fail_at(0, "has no pairs");
  const bool ends_are_named =
      names_both_ends(table.header()) && std::ranges::count_if(table.header(), names_an_end) == 2;
  if (table.columns() != 2 && !ends_are_named) {
    text.fail_at(table.first_line(),
                 fmt::format(R"(expected two node ids, "u v", not {} column{})", table.columns(),
                             table.columns() == 1
                                 ? ""
                                 : R"(s; a header may name the first two "source" and "target")"));
  }
  while (const Fields* row = table.next()) {
    table.expect_fields(2, table.columns());
    pairs.sources.push_back(read_node(text, graph, (*row)[0]));
    pairs.targets.push_back(read_node(text, graph, (*row)[1]));
  }
  return pairs;
}

}  // namespace goku::io
