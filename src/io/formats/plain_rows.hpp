#pragma once

#include "goku/io.hpp"
#include "io/text/text_reader.hpp"

namespace goku::io {

/// The fast path for the usual large edge list, whose unread rows are just two ids in digits and
/// perhaps a positive weight. Sets the graph's nodes and entries. If any row is of another kind, it
/// returns false and changes nothing.
bool read_plain_rows(const TextReader& text, char separator, bool weighted, int threads,
                     GraphFile& graph);

}  // namespace goku::io
