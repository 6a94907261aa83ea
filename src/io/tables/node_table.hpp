#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "goku/io.hpp"
#include "io/text/table.hpp"

namespace goku::io {

/// A text table with a row for each node of a graph, with or without a column of ids.
class NodeTable : private Table {
 public:
  /// Matches the rows to the nodes of `graph`, and adds any warnings to `graph`. An edge list gains
  /// the isolated nodes that only the table lists. `cure` is the advice that ends the message about
  /// a node that has no value.
  NodeTable(TextReader& text, GraphFile& graph, std::string_view cure = "");

  using Table::first_line;
  using Table::header;
  using Table::next;
  using Table::real;
  using Table::text;

  /// All columns except the column of ids. Every row has these columns.
  [[nodiscard]] const std::vector<std::size_t>& value_columns() const { return value_columns_; }

  /// Reorders `values`, which holds `width` values for each row, into the order of the nodes. Call
  /// it after all rows are read.
  template <class T>
  [[nodiscard]] std::vector<T> in_node_order(std::vector<T> values, std::size_t width) const {
    check_decimal_commas();
    if (node_of_row_.empty()) return values;
    std::vector<T> ordered(values.size());
    for (std::size_t row = 0; row < node_of_row_.size(); ++row) {
      std::copy_n(values.data() + (row * width), width,
                  ordered.data() + (node_of_row_[row] * width));
    }
    return ordered;
  }

 private:
  void settle_header(const GraphFile& graph);
  Fields read_column(std::size_t column);
  std::optional<std::size_t> find_id_column(GraphFile& graph);
  void add_missing_nodes(std::size_t column, GraphFile& graph);
  void match_ids(std::size_t column, GraphFile& graph);

  std::vector<std::size_t> value_columns_;
  /// Empty without a column of ids.
  std::vector<std::int32_t> node_of_row_;
};

}  // namespace goku::io
