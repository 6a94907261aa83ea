#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "goku/graph.hpp"
#include "io/graph_file.hpp"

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

}  // namespace goku::io
