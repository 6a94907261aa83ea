#include <algorithm>
#include <string>
#include <tuple>
#include <utility>

#include "core/mix_bits.hpp"
#include "io/formats/graph_formats.hpp"
#include "io/formats/weight_reader.hpp"
#include "io/text/text.hpp"

namespace goku::io {
namespace {

struct Header {
  std::int64_t line = 0;
  std::int64_t nodes = 0;
  std::int64_t edges = 0;
  // How many values start each node's line. They are the node's size and weights, which goku does
  // not use.
  std::int64_t node_values = 0;
  bool weighted = false;
};

// "n m [fmt [ncon]]", where fmt's three digits announce node sizes, node weights and edge weights.
Header read_header(TextReader& text) {
  auto line = text.next_line();
  if (!line) text.fail("the file has no METIS header, \"nodes edges [fmt [ncon]]\"");
  Header header;
  header.line = text.line_number();
  header.nodes = text.integer(take_word(*line), "the number of nodes", 0, kMaxCount);
  header.edges = text.integer(take_word(*line), "the number of edges", 0, kMaxListed / 2);

  const std::string_view flags = take_word(*line);
  if (flags.size() > 3 || flags.find_first_not_of("01") != std::string_view::npos) {
    text.fail("the header's fmt must be up to three digits, each 0 or 1, not " + quote(flags));
  }
  const auto has_flag = [&](std::size_t place) {
    return place < flags.size() && flags[flags.size() - 1 - place] == '1';
  };
  const std::string_view ncon = take_word(*line);
  const std::int64_t node_weights = ncon.empty() ? 0 : text.integer(ncon, "ncon", 0, kMaxCount);
  if (node_weights > 1 && !has_flag(1)) text.fail("the header's ncon needs node weights in fmt");
  text.expect_end(*line, "the header");
  header.weighted = has_flag(0);
  if (has_flag(1)) header.node_values += std::max<std::int64_t>(node_weights, 1);
  if (has_flag(2)) header.node_values += 1;
  return header;
}

[[noreturn]] void refuse_further_line(const TextReader& text, const Header& header) {
  text.fail("more lines than the " + std::to_string(header.nodes) +
            " nodes in the header; in METIS a blank line is a node too");
}

// A hash of a node. Two different sets of nodes almost surely have different sums of hashes.
std::uint64_t mark_of(std::uint64_t node) { return mix_bits(node + 1); }

// Checks that each edge is listed on the lines of both its ends, and that the header's number of
// edges is right. A line that was lost, added or cut short fails these checks.
void check_counts(const TextReader& text, const Header& header, const GraphFile& graph,
                  const std::vector<std::int64_t>& line_of_node) {
  std::vector<std::int64_t> surplus(graph.nodes);
  std::vector<std::uint64_t> imbalance(graph.nodes);
  std::int64_t loops = 0;
  for (std::size_t i = 0; i < graph.sources.size(); ++i) {
    ++surplus[graph.sources[i]];
    --surplus[graph.targets[i]];
    imbalance[graph.sources[i]] += mark_of(graph.targets[i]);
    imbalance[graph.targets[i]] -= mark_of(graph.sources[i]);
    if (graph.sources[i] == graph.targets[i]) ++loops;
  }
  for (std::int64_t node = 0; node < graph.nodes; ++node) {
    if (surplus[node] == 0) continue;
    text.fail_at(line_of_node[node],
                 "node " + std::to_string(node + 1) + " lists " +
                     (surplus[node] > 0 ? "more" : "fewer") +
                     " neighbours than list it; METIS has each edge at both of its ends");
  }
  for (std::int64_t node = 0; node < graph.nodes; ++node) {
    if (imbalance[node] == 0) continue;
    text.fail_at(
        line_of_node[node],
        "node " + std::to_string(node + 1) +
            " lists other neighbours than list it; METIS has each edge at both of its ends");
  }
  // Writers differ on whether a self-loop counts as an edge.
  const std::int64_t edges = (std::ssize(graph.sources) - loops) / 2;
  if (header.edges < edges || header.edges > edges + loops) {
    text.fail_at(header.line, "the header announces " + std::to_string(header.edges) +
                                  " edges, but the file has " + std::to_string(edges));
  }
}

}  // namespace

GraphFile read_metis(TextReader& text, const ReadOptions& options) {
  const Header header = read_header(text);
  GraphFile graph;
  graph.origin.format = GraphFormat::metis;
  graph.nodes = header.nodes;
  WeightReader weights(text, options, header.weighted);
  std::vector<std::int64_t> line_of_node;
  std::optional<TextReader::Gap> gap = text.gap();
  for (std::int64_t node = 0; node < header.nodes; ++node) {
    auto line = text.next_line_or_blank();
    if (!line && text.gap()) break;
    // The gap holds the lines that were left to other ranks. Skip the nodes of those lines.
    if (gap && text.place().position > gap->position) node += std::exchange(gap, {})->filled_lines;
    if (node >= header.nodes && line->empty()) break;
    if (node >= header.nodes) refuse_further_line(text, header);
    if (!line) {
      text.fail("the file is truncated: it ends after " + std::to_string(node) + " of " +
                std::to_string(header.nodes) + " nodes");
    }
    line_of_node.push_back(text.line_number());
    for (std::int64_t i = 0; i < header.node_values; ++i) {
      std::ignore = text.real(take_word(*line), "the node's size or weight");
    }
    while (!line->empty()) {
      const auto neighbour = static_cast<std::int32_t>(
          text.integer(take_word(*line), "a neighbour", 1, header.nodes) - 1);
      graph.sources.push_back(static_cast<std::int32_t>(node));
      graph.targets.push_back(neighbour);
      if (weights.wanted()) {
        graph.weights.push_back(weights.read(take_word(*line), node + 1, neighbour + 1));
      } else if (header.weighted) {
        std::ignore = text.real(take_word(*line), "the weight");
      }
    }
  }
  if (text.next_line()) refuse_further_line(text, header);
  weights.finish();
  graph.origin.announced_entries = header.edges;
  if (!text.gap()) check_counts(text, header, graph, line_of_node);
  return graph;
}

}  // namespace goku::io
