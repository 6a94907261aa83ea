#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "goku/io.hpp"
#include "io/text/text.hpp"
#include "io/text/text_reader.hpp"

// How files refer to nodes: by whole numbers or by names.
namespace goku::io {

/// The end of a message about a name that is not found, since the graph may have a name that looks
/// the same.
inline constexpr const char* kExactNames = "; names must match in letter case and spaces";

/// Throws InputError if `file` has more `items` than a graph may.
void check_count(const std::string& file, std::int64_t count, const char* items);

/// NumPy and pandas write ids as 12.0 or 1.200000e+01 when they share an array with weights.
std::optional<std::uint64_t> parse_decimal_id(std::string_view field);

/// Whether `field` is digits behind a leading 0 or +, as in 007 or +4420. Reading it as a number
/// would lose that character.
inline bool is_padded(std::string_view field) {
  return field.size() > 1 && (field[0] == '0' || field[0] == '+') &&
         field.find_first_not_of("0123456789", 1) == std::string_view::npos;
}

inline std::optional<std::uint64_t> parse_id(std::string_view field) {
  if (is_padded(field)) return std::nullopt;
  const auto whole = parse_number<std::uint64_t>(field);
  return whole ? whole : parse_decimal_id(field);
}

/// Why parse_id does not take `field`.
std::string id_problem(std::string_view field);

/// Fails unless `field`, on the current line, can be a node's name. Words for a missing value, such
/// as NA, are allowed only if `exact` is set.
void check_name(const TextReader& text, std::string_view field, bool exact);

/// The node of `graph` that `field` stands for, if there is one.
std::optional<std::int32_t> find_node(const GraphFile& graph, std::string_view field);

/// The nodes of `graph`, without its edges.
GraphFile only_ids(const GraphFile& graph);

/// Adds `count` nodes to `graph`, for writing. Numeric ids continue from the largest id. New names
/// are "cluster1", "cluster2" and so on, with as many leading underscores as are needed to differ
/// from all existing names.
void add_nodes(GraphFile& graph, std::int64_t count);

/// Makes the distinct ids the nodes, in increasing order. `ends` holds two ids for each edge.
void number_nodes(const std::string& file, const std::vector<std::uint64_t>& ends,
                  GraphFile& graph);
/// The same, from one column of ids for the sources and one for the targets. Columns of 32-bit ids
/// are moved into the graph and renumbered in place.
void number_nodes(const std::string& file, std::vector<std::int32_t> sources,
                  std::vector<std::int32_t> targets, GraphFile& graph);
void number_nodes(const std::string& file, const std::vector<std::uint64_t>& sources,
                  const std::vector<std::uint64_t>& targets, GraphFile& graph);

}  // namespace goku::io
