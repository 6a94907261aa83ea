#include "goku/io.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "goku/error.hpp"
#include "io/formats/edge_index.hpp"
#include "io/formats/graph_formats.hpp"
#include "io/formats/matrix_market.hpp"
#include "io/formats/npy.hpp"
#include "io/formats/other_formats.hpp"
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
  graph.origin.announced_entries = header.entries;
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

bool is_metis(TextReader& text) {
  try {
    return !read_metis(text, {.unweighted = true}).sources.empty();
  } catch (const InputError&) {
    return false;
  }
}

// Checks that each diagonal entry of a Laplacian is the sum of the weights in its row. Otherwise
// the matrix is normalised or shifted, and is not the Laplacian of the graph that its other entries
// make. A file without a diagonal, such as a METIS file, passes.
void check_diagonal(const GraphFile& graph, const std::string& file, int threads) {
  // This allows for numbers that were printed with six digits.
  constexpr double kTolerance = 1e-5;
  const bool both_triangles =
      !graph.origin.one_triangle &&
      std::ranges::any_of(find_repeats(graph, threads), [&](const Repeat& repeat) {
        return graph.sources[repeat.entry] != graph.sources[repeat.first];
      });
  std::vector<double> diagonal;
  std::vector<double> sums(graph.nodes);
  for (std::size_t entry = 0; entry < graph.weights.size(); ++entry) {
    const std::int32_t u = graph.sources[entry];
    const std::int32_t v = graph.targets[entry];
    if (u == v) diagonal.resize(graph.nodes);
    (u == v ? diagonal : sums)[u] += graph.weights[entry];
    if (u != v && !both_triangles) sums[v] += graph.weights[entry];
  }
  for (std::int64_t u = 0; u < std::ssize(diagonal); ++u) {
    if (std::abs(diagonal[u] - sums[u]) <= kTolerance * sums[u]) continue;
    throw InputError(fmt::format(
        "{}: the diagonal is {} at node {}, but the weights in that row sum to {}; --laplacian "
        "reads only D - A, and not a matrix that is normalised, shifted or rounded",
        file, diagonal[u], quote(graph.name(u)), sums[u]));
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

GraphFile read_graph_file(const std::filesystem::path& path, const ReadOptions& options) {
  if (std::filesystem::is_directory(path)) {
    throw InputError(path.string() +
                     ": is a folder; name a graph file, since this takes no data set");
  }
  if (options.bipartite && options.laplacian) {
    throw InputError(
        "--bipartite and --laplacian do not go together, since a Laplacian's rows and "
        "columns are the same nodes");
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
  if (options.bipartite && graph.origin.format != GraphFormat::edge_list) {
    throw InputError(file_name + ": is not a text edge list; leave out --bipartite");
  }
  if (options.laplacian) check_diagonal(graph, file_name, options.threads);
  // The diagonal is removed only after the nodes are numbered, since a diagonal entry may be an
  // edge list's only mention of an isolated node.
  if (options.laplacian) remove_self_loops(graph);
  settle_repeats(graph, options, file_name);
  return graph;
}

bool names_a_flag(std::string_view message) {
  return std::ranges::any_of(
      std::array{"--columns", "--names", "--metis", "--laplacian", "--unweighted", "--bipartite",
                 "--duplicates"},
      [&](const char* flag) { return message.find(flag) != std::string_view::npos; });
}

}  // namespace

GraphFile read_text_graph(TextReader& text, const std::string& extension,
                          const ReadOptions& options) {
  if (extension == ".mtx" || has_matrix_market_banner(text)) {
    return read_adjacency_matrix(text, options);
  }
  if (options.metis || extension == ".graph" || extension == ".metis") {
    return read_metis(text, options);
  }
  if (is_dimacs(text)) return read_dimacs(text, options);
  refuse_other_formats(text, extension, options);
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

GraphFile read_entries(InputFile file, const std::filesystem::path& path,
                       const ReadOptions& options) {
  const std::string extension = file.extension;
  if (extension == ".npz") {
    throw InputError(file.name + ": goku does not read .npz; save the edge_index with numpy.save");
  }
  if (is_npy(file)) return read_edge_index(NpyFile(std::move(file)), path, options);
  TextReader text(std::move(file));
  return read_text_graph(text, extension, options);
}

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
  try {
    return read_graph_file(path, options);
  } catch (const InputError& error) {
    // A message that names a flag gets its error code here, so that no parser can forget to set the
    // code.
    if (error.code() != InputError::Code::other || !names_a_flag(error.what())) throw;
    throw InputError(error.what(), InputError::Code::reading_flag);
  }
}

}  // namespace goku::io
