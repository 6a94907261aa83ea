#pragma once

// Files of numbers whose rows are matched with another file's by their place alone.

#include <filesystem>
#include <functional>

#include "io/text/table.hpp"

namespace goku::io {

/// Visits each row that TextReader::next_row finds, or fails: none is skipped. All have `columns`
/// fields, or as many as the first if that is 0.
void each_row(const std::filesystem::path& path, std::size_t columns,
              const std::function<void(Table&, const Fields&)>& visit);

/// It may be written as a real, as NumPy does.
std::int64_t whole_number(const Table& table, std::string_view field, std::string_view what,
                          std::int64_t least, std::int64_t most);

std::int64_t read_label(const Table& table, std::string_view field);

/// The row with commas between its fields, and points in its numbers. They must be labels, or
/// reals.
std::string plain_row(Table& table, const Fields& row, bool are_labels);

}  // namespace goku::io
