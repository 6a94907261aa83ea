#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "goku/graph.hpp"
#include "goku/io.hpp"

namespace goku::io {

/// Pairs of a graph's nodes as their file lists them, repeats included.
struct PairFile {
  std::vector<std::int32_t> sources;
  std::vector<std::int32_t> targets;
  std::vector<std::string> warnings;

  [[nodiscard]] PairsView view() const {
    return {.count = std::ssize(sources), .sources = sources.data(), .targets = targets.data()};
  }
};

/// Reads `u v` lines in the ids of `graph` (docs/formats.md). Throws InputError.
PairFile read_pairs(const std::filesystem::path& path, const GraphFile& graph);

/// Reads one id of `graph` on each line. Throws InputError.
std::vector<std::int32_t> read_node_list(const std::filesystem::path& path, const GraphFile& graph);

/// Flags each entry of `graph` that lists one of the file's pairs, in either direction. The pairs
/// use the ids of `whole`. `graph` is the part of `whole` that starts at node `first`, and pairs in
/// other parts are skipped. Throws InputError for a pair that is not an edge.
std::vector<std::uint8_t> read_marked_edges(const std::filesystem::path& path, GraphFile& graph,
                                            const GraphFile& whole, std::int64_t first = 0);

}  // namespace goku::io
