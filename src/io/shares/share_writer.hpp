#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "core/ranks.hpp"
#include "goku/graph.hpp"
#include "io/files.hpp"

namespace goku::io {

/// Writes the shares of all `ranks` in turn to one file, in the formats of write_graph(). Only rank
/// 0 opens the file, and gets it back to commit. A share lists each of its edges once, with a
/// weight. Except in Matrix Market, node u has the id u + `first_id`. `value_name` heads a CSV
/// file's weights.
[[nodiscard]] std::unique_ptr<OutputFile> write_shares(Ranks& ranks,
                                                       const std::filesystem::path& path,
                                                       const GraphView& share,
                                                       std::int64_t first_id,
                                                       std::string_view value_name);

}  // namespace goku::io
