#pragma once

#include "goku/io.hpp"
#include "io/text/table.hpp"

namespace goku::io {

/// Fails if a table without a header, which was read as `graph`, may be something else: its first
/// row the graph's size or pandas' numbers for the columns, or all of it an adjacency matrix.
void check_first_row(Table& table, const GraphFile& graph);

}  // namespace goku::io
