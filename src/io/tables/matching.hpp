#pragma once

#include <cstdint>
#include <filesystem>

#include "goku/io.hpp"

// Matches the nodes of one file with the nodes or rows of another (docs/formats.md).
namespace goku::io {

/// Makes node i of `graph` the node of row i in `table`, a file with a row for each node. An edge
/// list gains the isolated nodes that only the table knows. Throws InputError unless exactly one
/// way to match rows and ids fits.
void match_rows(GraphFile& graph, std::int64_t rows, const std::filesystem::path& table);

/// Adds to `graph` the nodes that only `other` has. Both must have the same kind of ids: numbers or
/// names.
void add_nodes(GraphFile& graph, const GraphFile& other);

/// Puts two graphs on the same nodes, with the same ids. Throws InputError if their sizes differ
/// or the match is ambiguous.
void match_nodes(GraphFile& first, const std::filesystem::path& first_path, GraphFile& second,
                 const std::filesystem::path& second_path);

}  // namespace goku::io
