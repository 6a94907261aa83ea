#include "io/formats/other_formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_set>

#include "io/node_ids.hpp"
#include "io/text/text.hpp"

namespace goku::io {
namespace {

std::string conversion_by(std::string_view reader, const TextReader& text,
                          std::string_view arguments = "") {
  return conversion_of(fmt::format("networkx.{}({:?}{})", reader, text.name(), arguments));
}

std::string adjacency_conversion(const TextReader& text, char separator) {
  if (separator == ' ') return conversion_by("read_adjlist", text);
  // A spreadsheet pads the shorter lines with separators.
  return conversion_of(fmt::format(
      "networkx.parse_adjlist((line.rstrip({:?}) for line in open({:?})), delimiter={:?})",
      std::string{separator, '\n'}, text.name(), std::string{separator}));
}

}  // namespace

std::string conversion_of(std::string_view graph) {
  return fmt::format(R"(make an edge list with networkx.to_pandas_edgelist({}))"
                     R"(.to_csv("edges.csv", index=False))",
                     graph);
}

void refuse_other_formats(TextReader& text, std::string_view extension,
                          const ReadOptions& options) {
  const TextReader::Place start = text.place();
  const std::string line = lower_case(text.next_line().value_or("").substr(0, 80));
  text.seek(start);
  const auto refuse = [&](std::string_view format, const std::string& conversion) {
    text.fail_at(0, fmt::format("is {}, which goku does not read; {}", format, conversion));
  };
  const auto has = [&](std::string_view word) {
    return text.rest().find(word) != std::string_view::npos;
  };
  if (extension == ".adjlist") {
    refuse("an adjacency list", adjacency_conversion(text, separator_of(line)));
  }
  if (options.names) return;
  std::string_view words = line;
  const std::string_view first = take_word(words);
  if (line == "graph" || line == "graph[" || (first == "graph" && trim(words).starts_with('[')) ||
      (first == "creator" && line.ends_with('"'))) {
    refuse("GML", conversion_by("read_gml", text, has("label ") ? "" : R"(, label="id")"));
  } else if (first == "*vertices" || first == "*network") {
    refuse("Pajek", conversion_by("read_pajek", text));
  } else if (first == "<?xml" || first == "<graphml" || first == "<gexf") {
    if (has("<gexf")) refuse("GEXF", conversion_by("read_gexf", text));
    refuse("GraphML", conversion_by("read_graphml", text));
  } else if ((first == "graph" || first == "digraph" || first == "strict") && line.ends_with('{')) {
    refuse("DOT", conversion_by("nx_pydot.read_dot", text));
  }
}

void refuse_adjacency_list(TextReader& text, Table& table, TextReader::Place start,
                           const ReadOptions& options) {
  if (table.header_line() != 0 || table.first_row().empty()) return;
  // Without --columns or --unweighted, the edge list's reader refuses any later line of another
  // length, so a sample of the lines is enough here.
  constexpr std::size_t kSample = 1000;
  const bool skips_fields = !options.columns.empty() || options.unweighted;
  const bool numbered = is_number(table.first_row()[0]);
  const auto is_id = [&](std::string_view field) {
    return numbered ? parse_id(field).has_value() : !is_number(field) && !is_attributes(field);
  };
  // Where ids are names, Table has taken the longer lines at the top for titles, so start above
  // them.
  numbered ? table.restart() : text.seek(start);
  FieldSplitter splitter;
  Fields row;
  std::unordered_set<std::string_view> heads;
  Fields seconds;
  std::unordered_set<std::string_view> further;
  std::set<std::size_t> lengths;
  std::size_t first_length = 0;
  std::size_t first_cells = 0;
  bool cells_differ = false;
  std::int64_t odd_line = 0;
  std::string oddity;
  while (const auto line = text.next_row()) {
    const std::size_t cells = splitter.split(*line, table.separator(), row);
    if (cells == 0 || row.empty() || !std::ranges::all_of(row, is_id) ||
        !heads.insert(row[0]).second) {
      return table.restart();
    }
    if (!numbered && row.size() > 1) {
      seconds.push_back(row[1]);
      further.insert(row.begin() + 2, row.end());
    }
    if (lengths.empty()) {
      first_length = row.size();
      first_cells = cells;
    }
    lengths.insert(row.size());
    cells_differ = cells_differ || cells != first_cells;
    if (odd_line == 0 && row.size() != first_length) {
      odd_line = text.line_number();
      oddity = fmt::format("expected {} columns as on the lines above, not {}{}", first_length,
                           quote(*line), text.truncation_hint());
    }
    if (!skips_fields && heads.size() == kSample) break;
  }
  table.restart();
  // One empty cell at the end of a row is more likely a missing weight.
  if (odd_line == 0 || *lengths.rbegin() < 3 || (!cells_differ && lengths.size() < 3)) return;
  // Words after the second are a note on the edge, unless one of them is a node.
  const auto is_further = [&](std::string_view name) { return further.contains(name); };
  if (!numbered && std::ranges::none_of(heads, is_further) &&
      std::ranges::none_of(seconds, is_further)) {
    return;
  }
  text.fail_at(odd_line, oddity +
                             "; if each line is one edge, give them all the same columns; if this "
                             "is an adjacency list, which goku does not read, " +
                             adjacency_conversion(text, table.separator()));
}

}  // namespace goku::io
