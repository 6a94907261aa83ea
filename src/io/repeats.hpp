#pragma once

#include <string>
#include <vector>

#include "goku/io.hpp"

// Edges that a file lists more than once, in either direction.
namespace goku::io {

/// Self-loops are left out. The repeats of an edge come together, in the file's order. Past
/// `most_narrow` entries, which only tests lower, the search numbers them in 64 bits.
std::vector<Repeat> find_repeats(const GraphFile& graph, int threads = 0,
                                 std::int64_t most_narrow = kMaxCount);

/// Makes the largest weight among each edge's entries the one that `options.duplicates` gives, and
/// has graph.view() ask the library for the largest. Without a rule, it throws InputError for
/// weighted entries that repeat in one direction. `file` is for messages.
void settle_repeats(GraphFile& graph, const ReadOptions& options, const std::string& file);

}  // namespace goku::io
