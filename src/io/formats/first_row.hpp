#pragma once

#include "goku/io.hpp"
#include "io/text/table.hpp"

namespace goku::io {

/// `graph` was read from `table`, which has no header. Fails if the table may be something other
/// than a plain edge list: the first row may give the graph's size or pandas' numbers for the
/// columns, or the whole table may be an adjacency matrix.
void check_first_row(Table& table, const GraphFile& graph);

}  // namespace goku::io
