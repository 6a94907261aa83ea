#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "goku/io.hpp"
#include "io/files.hpp"
#include "io/formats/npy.hpp"

// A graph as NumPy arrays: its ids in one file, and its weights in another beside it.
namespace goku::io {

struct EdgeIndex {
  std::vector<std::uint64_t> sources;
  std::vector<std::uint64_t> targets;
  std::vector<double> weights;

  /// Makes room for `arcs` arcs. write_edge_index() appends `targets` to `sources`, so `sources`
  /// gets twice the room.
  void reserve(std::size_t arcs) {
    sources.reserve(2 * arcs);
    targets.reserve(arcs);
    weights.reserve(arcs);
  }

  void add(std::uint64_t source, std::uint64_t target, double weight) {
    sources.push_back(source);
    targets.push_back(target);
    weights.push_back(weight);
  }
};

/// graph.weights.npy for graph.npy, and graph.weights.npy.gz for graph.npy.gz.
std::filesystem::path weights_path(const std::filesystem::path& edge_index);

/// Like weights_path(), but also finds the weights if only one of the two files is gzipped.
std::filesystem::path find_weights(const std::filesystem::path& edge_index);

/// These throw InputError if `array` has the wrong shape for an edge_index, or for the weights of
/// `edges` edges.
void check_edge_index_shape(const NpyFile& array);
void check_weights_shape(const NpyFile& array, std::int64_t edges);

/// The graph of an array of ids. The array has an edge in each row if `by_rows` is set, and
/// otherwise in each column.
GraphFile read_edge_arrays(const NpyFile& array, bool by_rows,
                           const std::optional<NpyFile>& weights, const ReadOptions& options);

/// `array` is the file at `path`.
GraphFile read_edge_index(const NpyFile& array, const std::filesystem::path& path,
                          const ReadOptions& options);

/// The weights file is always written, so that the weights of an older graph cannot remain beside
/// the new edges.
void write_edge_index(OutputFile& file, EdgeIndex arcs);

}  // namespace goku::io
