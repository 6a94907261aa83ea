#include "io/formats/edge_index.hpp"

#include <fmt/format.h>

#include "io/node_ids.hpp"

namespace goku::io {
namespace {

void read_weights(const NpyFile& array, const ReadOptions& options, GraphFile& graph) {
  check_weights_shape(array, std::ssize(graph.sources));
  graph.weights = array.values<double>();
  for (std::size_t edge = 0; edge < graph.weights.size(); ++edge) {
    double& weight = graph.weights[edge];
    if (weight == 0 || graph.sources[edge] == graph.targets[edge]) continue;
    const double value = weight;
    if (options.laplacian) weight = -value;
    if (weight > 0 && weight <= kMaxWeight) continue;
    array.fail(fmt::format("the weight at [{}] is {}, but must be from {}",
                           array.first_row() + edge, value,
                           options.laplacian ? "-1e100 to 0" : "0 to 1e100"));
  }
}

}  // namespace

std::filesystem::path weights_path(const std::filesystem::path& edge_index) {
  std::filesystem::path path = edge_index;
  const bool packed = extension_of(path) == ".gz";
  if (packed) path.replace_extension();
  return path.replace_extension(packed ? ".weights.npy.gz" : ".weights.npy");
}

std::filesystem::path find_weights(const std::filesystem::path& edge_index) {
  std::filesystem::path alike = weights_path(edge_index);
  std::filesystem::path other = alike;
  extension_of(alike) == ".gz" ? other.replace_extension() : other += ".gz";
  return !std::filesystem::exists(alike) && std::filesystem::exists(other) ? other : alike;
}

void check_edge_index_shape(const NpyFile& array) {
  if (array.is_vector() || (array.rows() != 2 && array.columns() != 2)) {
    array.fail(fmt::format("is {} by {}, but an edge_index has two rows or two columns",
                           array.rows(), array.columns()));
  }
}

void check_weights_shape(const NpyFile& array, std::int64_t edges) {
  if (array.columns() != 1 || array.rows() != edges) {
    array.fail(fmt::format("has {} by {} weights, but the edge_index beside it has {} edges",
                           array.rows(), array.columns(), edges));
  }
}

GraphFile read_edge_arrays(const NpyFile& array, bool by_rows,
                           const std::optional<NpyFile>& weights, const ReadOptions& options) {
  std::vector<std::uint64_t> ends = array.ids();
  GraphFile graph;
  graph.origin.format = GraphFormat::npy;
  graph.origin.layout = by_rows ? "an edge in each row" : "an edge in each column";
  if (!by_rows) {
    const std::vector<std::uint64_t> rows = ends;
    const std::size_t edges = rows.size() / 2;
    for (std::size_t edge = 0; edge < edges; ++edge) {
      ends[2 * edge] = rows[edge];
      ends[(2 * edge) + 1] = rows[edges + edge];
    }
  }
  number_nodes(array.name(), ends, graph);
  if (weights) {
    read_weights(*weights, options, graph);
    graph.origin.layout += "; weights in " + weights->name();
    graph.warnings.push_back(
        fmt::format("The weights of {} were read from {}; --unweighted ignores that file.",
                    array.name(), weights->name()));
  } else if (options.laplacian && !options.unweighted) {
    array.fail("has no values beside it, so it is not a Laplacian; leave out --laplacian");
  }
  return graph;
}

GraphFile read_edge_index(const NpyFile& array, const std::filesystem::path& path,
                          const ReadOptions& options) {
  check_edge_index_shape(array);
  const std::filesystem::path weights = find_weights(path);
  const bool has_weights = path != "-" && std::filesystem::exists(weights);
  // A 2 by 2 array with a weights file beside it is not ambiguous. It is taken to have an edge in
  // each column, as goku writes it.
  if (array.rows() == 2 && array.columns() == 2 && !has_weights &&
      array.ids()[1] != array.ids()[2]) {
    array.fail(
        "is 2 by 2, so it is ambiguous whether its rows or its columns are the edges; list an edge "
        "twice, or use a text edge list");
  }
  return read_edge_arrays(array, array.rows() != 2,
                          has_weights && !options.unweighted
                              ? std::optional(NpyFile(InputFile(weights)))
                              : std::nullopt,
                          options);
}

void write_edge_index(OutputFile& file, EdgeIndex arcs) {
  const std::int64_t count = std::ssize(arcs.weights);
  arcs.sources.insert(arcs.sources.end(), arcs.targets.begin(), arcs.targets.end());
  write_npy<std::uint64_t>(file, arcs.sources, 2, count);
  write_npy<double>(file.open_companion(weights_path(file.path())), arcs.weights, count,
                    std::nullopt);
}

}  // namespace goku::io
