#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "goku/io.hpp"
#include "io/text/table.hpp"

namespace goku::io {

/// Which columns of an edge list, counted from 0, hold what.
struct EdgeColumns {
  std::size_t source = 0;
  std::size_t target = 1;
  std::optional<std::size_t> weight;
  /// How many fields a row may have.
  std::size_t least = 2;
  std::size_t most = 2;
  /// Whether the ends were chosen by the header alone, and their headings name two kinds of thing,
  /// such as users and items.
  bool two_kinds = false;
};

/// Decides whether the first row is a header, and if so makes it the header of `table`.
void settle_header(Table& table, const ReadOptions& options);

/// Call settle_header() first. In a `konect` file, a fourth column is allowed and holds a time.
EdgeColumns choose_columns(Table& table, const ReadOptions& options, bool konect,
                           std::vector<std::string>& warnings);

/// The separator, the header and the columns, in words.
std::string describe_layout(const Table& table, const EdgeColumns& columns);

}  // namespace goku::io
