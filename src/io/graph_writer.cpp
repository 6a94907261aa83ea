#include "io/graph_writer.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

#include "goku/error.hpp"
#include "io/formats/edge_index.hpp"
#include "io/formats/graph_formats.hpp"
#include "io/node_ids.hpp"
#include "io/text/fields.hpp"
#include "io/text/names.hpp"

namespace goku::io {
namespace {

// Whether the extension belongs to a format that goku does not write. Other programs would trust
// the extension and misread the file.
bool promises_other_format(const std::filesystem::path& path) {
  constexpr auto kOtherFormats = std::to_array<std::string_view>(
      {".adjlist", ".bz2", ".dot",  ".gexf", ".gml",   ".gr",  ".graph", ".graphml",
       ".gz",      ".h5",  ".json", ".mat",  ".metis", ".net", ".npz",   ".parquet",
       ".pkl",     ".pt",  ".tsv",  ".xlsx", ".xz",    ".zip", ".zst"});
  return std::ranges::find(kOtherFormats, extension_of(path)) != kOtherFormats.end();
}

void refuse_other_formats(const std::filesystem::path& path) {
  if (promises_other_format(path)) {
    throw InputError(fmt::format(
        R"({}: goku does not write graphs as {}; use .mtx, .csv, .npy, or .txt for "u v w" lines)",
        path.string(), extension_of(path)));
  }
}

// Visits the graph's edges, then the input's self-loops.
template <class Visit>
void for_each_entry(const GraphView& graph, const GraphFile& input, Visit visit) {
  for (std::int64_t edge = 0; edge < graph.edges; ++edge) {
    visit(graph.sources[edge], graph.targets[edge], graph.weights ? graph.weights[edge] : 1.0);
  }
  for (std::size_t edge = 0; edge < input.sources.size(); ++edge) {
    const std::int64_t node = input.sources[edge];
    if (node != input.targets[edge]) continue;
    visit(node, node, input.weights.empty() ? 1.0 : input.weights[edge]);
  }
}

std::int64_t count_entries(const GraphView& graph, const GraphFile& input) {
  std::int64_t entries = 0;
  for_each_entry(graph, input, [&](std::int64_t, std::int64_t, double) { ++entries; });
  return entries;
}

class LineWriter {
 public:
  // Nodes are written as `input` calls them. CSV starts with a header, which ends in `value_name`.
  LineWriter(OutputFile& file, const GraphFile& input, std::string_view value_name)
      : file_(file), input_(input), separator_(extension_of(file.path()) == ".csv" ? ',' : ' ') {
    bool guards = false;
    for (std::int64_t node = 0; node < std::ssize(input.names); ++node) {
      const std::string name = input.name(node);
      const std::string text = separator_ == ',' ? guarded(name) : name;
      guards = guards || text != name;
      fields_.push_back(as_field(text));
    }
    if (separator_ == ',') {
      file.write(fmt::format("{}{}\n", guards ? kGuardedHeader : kCsvHeader, value_name));
    }
  }

  void write(std::int64_t u, std::int64_t v, double value) {
    write_node(u);
    write_node(v);
    // fmt prints the fewest digits that read back as the same double.
    fmt::format_to(fmt::appender(buffer_), FMT_COMPILE("{}\n"), value);
    if (buffer_.size() >= kFlushSize) flush();
  }

  void flush() {
    file_.write({buffer_.data(), buffer_.size()});
    buffer_.clear();
  }

 private:
  static constexpr std::size_t kFlushSize = 65536;

  void write_node(std::int64_t node) {
    if (fields_.empty()) {
      fmt::format_to(fmt::appender(buffer_), FMT_COMPILE("{}"), input_.id(node));
    } else {
      buffer_.append(fields_[node]);
    }
    buffer_.push_back(separator_);
  }

  OutputFile& file_;
  const GraphFile& input_;
  char separator_;
  std::vector<std::string> fields_;
  fmt::memory_buffer buffer_;
};

std::vector<std::string> write_matrix_market(OutputFile& file, const GraphView& graph,
                                             const GraphFile& input) {
  file.write(matrix_market_header(graph.nodes, count_entries(graph, input)));
  const GraphFile numbered_from_1;
  LineWriter lines(file, numbered_from_1, "");
  // A symmetric file stores the lower triangle.
  for_each_entry(graph, input, [&](std::int64_t u, std::int64_t v, double weight) {
    lines.write(std::max(u, v), std::min(u, v), weight);
  });
  lines.flush();

  if (input.has_plain_ids()) return {};
  return {fmt::format(
      "{} cannot hold the input's ids: its rows 1 to {} are those ids in increasing order. An "
      "edge list (.txt) keeps them.",
      file.path().string(), graph.nodes)};
}

void write_edge_list(OutputFile& file, const GraphView& graph, const GraphFile& input,
                     std::string_view value_name) {
  LineWriter lines(file, input, value_name);
  bool empty = true;
  for_each_entry(graph, input, [&](std::int64_t u, std::int64_t v, double weight) {
    lines.write(u, v, weight);
    empty = false;
  });
  lines.flush();
  if (empty && extension_of(file.path()) != ".csv") file.write(kNoEdges);
}

// Writes each edge in both directions, as graph neural network libraries expect of an undirected
// graph.
std::vector<std::string> write_arrays(OutputFile& file, const GraphView& graph,
                                      const GraphFile& input) {
  EdgeIndex arcs;
  arcs.reserve(2 * count_entries(graph, input));
  for_each_entry(graph, input, [&](std::int64_t u, std::int64_t v, double weight) {
    arcs.add(input.id(u), input.id(v), weight);
    if (u != v) arcs.add(input.id(v), input.id(u), weight);
  });
  const bool weighted = std::ranges::any_of(arcs.weights, [](double w) { return w != 1; });
  write_edge_index(file, std::move(arcs));
  if (!weighted) return {};
  return {fmt::format("{} holds only the edges. Their values are in {}.", file.path().string(),
                      weights_path(file.path()).string())};
}

std::int64_t count_isolated(const GraphView& graph, const GraphFile& input) {
  std::vector<bool> written(graph.nodes);
  for_each_entry(graph, input, [&](std::int64_t u, std::int64_t v, double) {
    written[u] = true;
    written[v] = true;
  });
  return std::count(written.begin(), written.end(), false);
}

std::vector<std::string> warn_of_isolated(const OutputFile& file, const GraphView& graph,
                                          const GraphFile& input) {
  const std::int64_t missing = count_isolated(graph, input);
  if (missing == 0) return {};
  return {fmt::format(
      "An edge list cannot hold isolated nodes, so {} lacks {} of the {} nodes. Matrix Market "
      "(.mtx) keeps them.",
      file.path().string(), missing, graph.nodes)};
}

}  // namespace

std::string matrix_market_header(std::int64_t nodes, std::int64_t entries) {
  return fmt::format("%%MatrixMarket matrix coordinate real symmetric\n{0} {0} {1}\n", nodes,
                     entries);
}

void check_graph_output(const std::filesystem::path& path) {
  refuse_other_formats(path);
  check_writable(path);
  if (extension_of(path) == ".npy") check_writable(weights_path(path));
}

void check_holds_ids(const std::filesystem::path& path, const GraphFile& input) {
  const std::string extension = extension_of(path);
  if (input.names.empty() || (extension != ".mtx" && extension != ".npy")) return;
  throw InputError(fmt::format("{}: a {} file cannot hold the names of nodes; use .csv or .txt",
                               path.string(), extension));
}

void check_replacement(const std::filesystem::path& output, const std::filesystem::path& path,
                       const GraphFile& input, const ReadOptions& options, const GraphView& graph) {
  if (path == "-" || !is_same_file(output, path)) return;
  const std::string extension = extension_of(output);
  const GraphFormat format = extension == ".mtx"   ? GraphFormat::matrix_market
                             : extension == ".npy" ? GraphFormat::npy
                                                   : GraphFormat::edge_list;
  const char* lost = nullptr;
  if (format != input.origin.format || options.laplacian || options.bipartite) {
    lost = "its format";
  } else if (input.origin.has_other_columns ||
             (options.unweighted && format != GraphFormat::edge_list)) {
    lost = "the values that were not read";
  } else if (format != GraphFormat::matrix_market && count_isolated(graph, input) > 0) {
    lost = "the nodes that are on no edge";
  }
  if (lost == nullptr) return;
  throw InputError(fmt::format("{}: replacing the input would lose {}; name another output",
                               output.string(), lost));
}

std::vector<std::string> write_graph(OutputFile& file, const GraphView& graph,
                                     const GraphFile& input, std::string_view value_name) {
  refuse_other_formats(file.path());
  check_holds_ids(file.path(), input);
  const std::string extension = extension_of(file.path());
  if (extension == ".mtx") return write_matrix_market(file, graph, input);
  std::vector<std::string> warnings = warn_of_isolated(file, graph, input);
  if (extension == ".npy") {
    std::ranges::move(write_arrays(file, graph, input), std::back_inserter(warnings));
  } else {
    write_edge_list(file, graph, input, value_name);
  }
  return warnings;
}

std::vector<std::string> write_edge_values(const std::filesystem::path& path, const Graph& graph,
                                           std::span<const double> values, const GraphFile& input,
                                           std::string_view value_name) {
  GraphView edges = graph.view();
  edges.weights = values.data();
  OutputFile file(path);
  std::vector<std::string> warnings = write_graph(file, edges, only_ids(input), value_name);
  file.commit();
  return warnings;
}

void check_pairs_output(const std::filesystem::path& path) {
  if (extension_of(path) == ".mtx" || extension_of(path) == ".npy" || promises_other_format(path)) {
    throw InputError(path.string() +
                     R"(: pairs are written as "u v value" lines; use .txt or .csv)");
  }
  check_writable(path);
}

void write_pairs(OutputFile& file, const PairsView& pairs, std::span<const double> values,
                 const GraphFile& input, std::string_view value_name) {
  LineWriter lines(file, input, value_name);
  for (std::int64_t pair = 0; pair < pairs.count; ++pair) {
    lines.write(pairs.sources[pair], pairs.targets[pair], values[pair]);
  }
  lines.flush();
}

}  // namespace goku::io
