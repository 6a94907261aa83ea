#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/ranks.hpp"
#include "goku/batch.hpp"
#include "io/formats/collection.hpp"

namespace goku::io {

/// Throws InputError unless `folder` can take a rewiring of `input`. It creates nothing.
void check_collection_output(const std::filesystem::path& folder, const Collection& input,
                             bool adds_nodes);

/// Throws InputError if writing to `folder` would replace a file of `input`, or the file `other`.
void check_collection_spares(const std::filesystem::path& folder, const Collection& input,
                             const std::filesystem::path& other);

/// Writes `result`, made from `input`, with all of the input's other files. Returns any warnings.
/// Each rank has its own run of the graphs, and rank 0 writes them all.
std::vector<std::string> write_collection(const std::filesystem::path& folder,
                                          const Collection& input, const RewiredBatch& result,
                                          bool adds_nodes, Ranks& ranks);

}  // namespace goku::io
