#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "io/graph_file.hpp"

namespace goku::io {

/// Reads .npy, .mtx or text (docs/formats.md). Returns the class of each node of `graph`, numbered
/// from 0 in order of appearance. An edge list gains the isolated nodes that only the labels know,
/// and any warnings. Throws InputError.
std::vector<std::int32_t> read_labels(const std::filesystem::path& path, GraphFile& graph);

}  // namespace goku::io
