#include "goku/io.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "goku/error.hpp"
#include "io/formats/edge_index.hpp"
#include "io/formats/graph_formats.hpp"
#include "io/formats/matrix_market.hpp"
#include "io/formats/npy.hpp"
#include "io/formats/weight_reader.hpp"
#include "io/repeats.hpp"
#include "io/text/text.hpp"

namespace goku::io {
namespace {

GraphFile read_adjacency_matrix(TextReader& text, const ReadOptions& options) {
  MatrixMarketReader matrix(text);
  const MatrixMarketReader::Header& header = matrix.header();
  if (header.rows != header.columns) {
    text.fail(fmt::format("the matrix is {} by {}, but an adjacency matrix is square", header.rows,
                          header.columns));
  }
  GraphFile graph;
  graph.origin.format = GraphFormat::matrix_market;
  graph.origin.layout = fmt::format(
      "{}, {}", header.dense ? "array" : "coordinate",
      header.symmetry == MatrixMarketReader::Symmetry::general ? "general" : "one triangle");
  graph.origin.one_triangle = header.symmetry != MatrixMarketReader::Symmetry::general;
  graph.nodes = header.rows;
  WeightReader weights(text, options, !header.pattern);
  while (const auto entry = matrix.next()) {
    const bool self_loop = entry->row == entry->column;
    const double weight = weights.wanted()
                              ? weights.read(entry->value, entry->row + 1, entry->column + 1)
                              : text.real(entry->value, "the weight");
    if (weights.wanted() && weight != 0 && !self_loop &&
        header.symmetry == MatrixMarketReader::Symmetry::skew) {
      text.fail(
          "the matrix is skew-symmetric, so this weight or its mirror image is negative; "
          "--unweighted ignores the values");
    }
    if (header.dense && weight == 0) continue;
    graph.sources.push_back(entry->row);
    graph.targets.push_back(entry->column);
    if (weights.wanted()) graph.weights.push_back(weight);
  }
  weights.finish();
  return graph;
}

void refuse_other_formats(TextReader& text) {
  const TextReader::Place start = text.place();
  const std::string line = lower_case(text.next_line().value_or("").substr(0, 80));
  text.seek(start);
  std::string_view words = line;
  const std::string_view first = take_word(words);
  const char* format = nullptr;
  if (line == "graph" || line == "graph[" || (first == "graph" && trim(words).starts_with('[')) ||
      (first == "creator" && line.ends_with('"'))) {
    format = "GML";
  } else if (first == "*vertices" || first == "*network") {
    format = "Pajek";
  } else if (first == "<?xml" || first == "<graphml" || first == "<gexf") {
    format = "GraphML or GEXF";
  } else if ((first == "graph" || first == "digraph" || first == "strict") && line.ends_with('{')) {
    format = "DOT";
  }
  if (format == nullptr) return;
  text.fail_at(0, fmt::format("is {}, which goku does not read; save it as an edge list, as "
                              "networkx.write_weighted_edgelist does",
                              format));
}

bool is_metis(TextReader& text) {
  try {
    return !read_metis(text, {.unweighted = true}).sources.empty();
  } catch (const InputError&) {
    return false;
  }
}

GraphFile read_entries(InputFile file, const std::filesystem::path& path,
                       const ReadOptions& options) {
  const std::string extension = file.extension;
  if (extension == ".npz") {
    throw InputError(file.name + ": goku does not read .npz; save the edge_index with numpy.save");
  }
  if (is_npy(file)) return read_edge_index(NpyFile(std::move(file)), path, options);
  TextReader text(std::move(file));
  if (extension == ".mtx" || has_matrix_market_banner(text)) {
    return read_adjacency_matrix(text, options);
  }
  if (options.metis || extension == ".graph" || extension == ".metis") {
    return read_metis(text, options);
  }
  if (is_dimacs(text)) return read_dimacs(text, options);
  if (!options.names) refuse_other_formats(text);
  const TextReader::Place start = text.place();
  try {
    return read_edge_list(text, options, extension == ".csv");
  } catch (const InputError&) {
    text.seek(start);
    if (is_metis(text))
      text.fail_at(0, "is no edge list, but fits METIS; if it is that, pass --metis");
    throw;
  }
}

void remove_self_loops(GraphFile& graph) {
  std::size_t kept = 0;
  for (std::size_t entry = 0; entry < graph.sources.size(); ++entry) {
    if (graph.sources[entry] == graph.targets[entry]) continue;
    graph.sources[kept] = graph.sources[entry];
    graph.targets[kept] = graph.targets[entry];
    if (!graph.weights.empty()) graph.weights[kept] = graph.weights[entry];
    ++kept;
  }
  graph.sources.resize(kept);
  graph.targets.resize(kept);
  if (!graph.weights.empty()) graph.weights.resize(kept);
}

}  // namespace

std::optional<std::int32_t> GraphFile::node_of(std::uint64_t wanted) const {
  if (ids.empty()) {
    if (wanted == 0 || std::cmp_greater(wanted, nodes)) return std::nullopt;
    return static_cast<std::int32_t>(wanted - 1);
  }
  const auto found = std::ranges::lower_bound(ids, wanted);
  if (found == ids.end() || *found != wanted) return std::nullopt;
  return static_cast<std::int32_t>(found - ids.begin());
}

GraphFile read_graph(const std::filesystem::path& path, const ReadOptions& options) {
  if (std::filesystem::is_directory(path)) {
    throw InputError(path.string() +
                     ": is a folder; name a graph file, since this takes no data set");
  }
  InputFile file(path);
  const std::string file_name = file.name;
  const bool compressed = file.compressed;
  GraphFile graph = read_entries(std::move(file), path, options);
  graph.origin.compressed = compressed;
  if (!options.columns.empty() && !options.columns_are_optional &&
      graph.origin.format != GraphFormat::edge_list) {
    graph.warnings.push_back(file_name + " is not a text edge list, so --columns does not apply.");
  }
  // Only now, since a diagonal entry may be all that an edge list says of an isolated node.
  if (options.laplacian) remove_self_loops(graph);
  settle_repeats(graph, options, file_name);
  return graph;
}

}  // namespace goku::io
