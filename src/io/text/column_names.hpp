#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "io/text/fields.hpp"

// What the names in a header say of their columns. Letter case does not matter.
namespace goku::io {

/// Whether `name` heads a column of edge ends, as "source", "to" and "Node 1" do.
bool names_an_end(std::string_view name);
/// Whether each of the first two `names` heads a column of edge ends.
bool names_both_ends(const Fields& names);
bool names_weights(std::string_view name);
/// Whether `name` heads a column of node ids, as "id" and "node_id" do.
bool names_nodes(std::string_view name);
bool names_labels(std::string_view name);

/// The positions of an edge's two ends among a table's columns.
struct EndColumns {
  std::size_t source = 0;
  std::size_t target = 1;
  /// Whether the headings name two kinds of thing, as "user_id" and "item_id" do, so that an id in
  /// both columns may mean two nodes.
  bool two_kinds = false;
};

/// Returns nothing if the headings do not show which columns are the ends. The file readers and the
/// Python package's tables share this rule.
std::optional<EndColumns> end_columns(const Fields& headings);

struct WeightColumn {
  std::optional<std::size_t> weight;
  /// The columns that may or may not be the weight. The caller refuses them by name.
  std::vector<std::size_t> doubtful;
};

/// Finds the weight among `headings`, which are the columns other than the ends. A heading must
/// match a name for weights in full, not just contain it.
WeightColumn weight_column(const Fields& headings, const std::vector<bool>& is_numeric);

/// Whether `name` is what pandas or R puts above the column that numbers the rows.
bool names_row_numbers(std::string_view name);

}  // namespace goku::io
