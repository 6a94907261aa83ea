#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "goku/graph.hpp"
#include "goku/io.hpp"
#include "io/files.hpp"

namespace goku::io {

/// How a .csv file starts, before the heading of its values.
inline constexpr std::string_view kCsvHeader = "source,target,";
/// The whole text of an edge list without edges. The reader refuses a file of zero bytes, since
/// such a file is more often what a failed program left behind.
inline constexpr std::string_view kNoEdges = "# no edges\n";

/// The first lines of a graph's Matrix Market file.
std::string matrix_market_header(std::int64_t nodes, std::int64_t entries);

/// Throws InputError if write_graph could not write `path`. Call it before long work.
void check_graph_output(const std::filesystem::path& path);

/// Throws InputError if the format of `path` cannot hold the names in `input`. Call it before long
/// work.
void check_holds_ids(const std::filesystem::path& path, const GraphFile& input);

/// Throws InputError if `output` is the input file at `path`, and overwriting that file with
/// `graph` would lose more than edges: its format, values that were not read, or isolated nodes.
/// `input` is that file as it was read with `options`.
void check_replacement(const std::filesystem::path& output, const std::filesystem::path& path,
                       const GraphFile& input, const ReadOptions& options, const GraphView& graph);

/// Writes `graph`, which lists each edge once, as .mtx, .csv or .npy if the file's name ends so,
/// and otherwise as `u v w` lines. `input` is the file that the graph was made from, if any: it
/// gives the nodes their ids, and its self-loops are written too. `value_name` heads the weights in
/// CSV. Returns a warning for each thing that the format cannot hold. The caller commits the file.
[[nodiscard]] std::vector<std::string> write_graph(OutputFile& file, const GraphView& graph,
                                                   const GraphFile& input = {},
                                                   std::string_view value_name = "weight");

/// Like write_graph, but writes one of `values` in place of each weight, and commits the file. The
/// input's self-loops have no value and are left out.
[[nodiscard]] std::vector<std::string> write_edge_values(const std::filesystem::path& path,
                                                         const Graph& graph,
                                                         std::span<const double> values,
                                                         const GraphFile& input,
                                                         std::string_view value_name);

/// Throws InputError if write_pairs could not write `path`.
void check_pairs_output(const std::filesystem::path& path);

/// Writes a `u v value` line for each pair, in order and in the ids of `input`.
void write_pairs(OutputFile& file, const PairsView& pairs, std::span<const double> values,
                 const GraphFile& input, std::string_view value_name);

}  // namespace goku::io
