#pragma once

#include <string>
#include <vector>

#include "goku/io.hpp"

// Edges that a file lists more than once, in either direction.
namespace goku::io {

/// The entries that repeat an earlier entry's edge, without self-loops. The repeats of one edge are
/// adjacent, in the file's order. With more than `most_narrow` entries, the search numbers them in
/// 64 bits. Only tests lower that limit.
std::vector<Repeat> find_repeats(const GraphFile& graph, int threads = 0,
                                 std::int64_t most_narrow = kMaxCount);

/// The positions of the graph's entries, sorted by their lower end, then by their higher end, and
/// then by position. The entries of one edge are thus adjacent, in the order of their listing.
std::vector<std::int64_t> order_by_ends(const GraphFile& graph);

/// Applies the rule `options.duplicates`. Afterwards the largest weight among an edge's entries is
/// the weight that the rule gives, and graph.view() asks the library to take the largest. Without a
/// rule, throws InputError for weighted entries that repeat in the same direction. `file` is the
/// name for messages.
void settle_repeats(GraphFile& graph, const ReadOptions& options, const std::string& file);

}  // namespace goku::io
