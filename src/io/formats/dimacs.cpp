// The formats of the DIMACS challenges. A "p sp" file has "a u v length" lines, and a "p edge" file
// has "e u v" lines.

#include <fmt/format.h>

#include <tuple>

#include "io/formats/graph_formats.hpp"
#include "io/formats/matrix_market.hpp"
#include "io/formats/weight_reader.hpp"
#include "io/text/text.hpp"

namespace goku::io {
namespace {

/// The next line that is not a `c` comment. Empty at the end of the file.
std::string_view next_statement(TextReader& text) {
  while (const auto line = text.next_line()) {
    if (std::string_view words = *line; take_word(words) != "c") return *line;
  }
  return {};
}

}  // namespace

bool is_dimacs(TextReader& text) {
  const TextReader::Place start = text.place();
  std::string_view line = next_statement(text);
  text.seek(start);
  return take_word(line) == "p" && !take_word(line).empty() &&
         parse_number<std::int64_t>(take_word(line)) && parse_number<std::int64_t>(trim(line));
}

GraphFile read_dimacs(TextReader& text, const ReadOptions& options) {
  std::string_view line = next_statement(text);
  take_word(line);
  const std::string_view problem = take_word(line);
  const bool has_lengths = problem == "sp";
  if (!has_lengths && problem != "edge" && problem != "col") {
    text.fail("goku reads the DIMACS problems sp and edge, not " + quote(problem));
  }
  GraphFile graph;
  graph.origin.format = GraphFormat::dimacs;
  graph.nodes = text.integer(take_word(line), "the number of nodes", 0, kMaxCount);
  const std::int64_t entries = text.integer(take_word(line), "the number of arcs", 0, kMaxListed);
  check_empty_rows(text, graph.nodes, entries);
  const std::int64_t header_line = text.line_number();
  WeightReader weights(text, options, has_lengths);
  while (!(line = next_statement(text)).empty()) {
    if (const std::string_view kind = take_word(line); kind != (has_lengths ? "a" : "e")) {
      text.fail(fmt::format("expected a line that starts with {}, not {}", has_lengths ? "a" : "e",
                            quote(kind)));
    }
    const std::int64_t u = text.integer(take_word(line), "the first node", 1, graph.nodes);
    const std::int64_t v = text.integer(take_word(line), "the second node", 1, graph.nodes);
    graph.sources.push_back(static_cast<std::int32_t>(u - 1));
    graph.targets.push_back(static_cast<std::int32_t>(v - 1));
    if (weights.wanted()) {
      graph.weights.push_back(weights.read(take_word(line), u, v));
    } else if (has_lengths) {
      std::ignore = text.real(take_word(line), "the length");
    }
    text.expect_end(line, "the arc");
  }
  weights.finish();
  graph.origin.announced_entries = entries;
  if (!text.gap() && std::ssize(graph.sources) != entries) {
    text.fail_at(header_line, fmt::format("the header announces {} arcs, but the file has {}",
                                          entries, graph.sources.size()));
  }
  if (weights.wanted()) {
    graph.warnings.push_back(
        text.name() +
        ": DIMACS values are lengths, but were read as conductances, so a longer "
        "road is a stronger edge. --unweighted ignores them.");
  }
  return graph;
}

}  // namespace goku::io
