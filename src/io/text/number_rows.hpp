#pragma once

// Files of numbers whose rows are matched with the rows of another file by position alone.

#include <filesystem>
#include <functional>

#include "io/text/table.hpp"

namespace goku::io {

/// Visits each row that TextReader::next_row finds. It fails rather than skip a row, even a header.
/// Every row must have `columns` fields, or as many as the first row if `columns` is 0.
void each_row(const std::filesystem::path& path, std::size_t columns,
              const std::function<void(Table&, const Fields&)>& visit);

/// Reads a whole number from `least` to `most`. The number may be written as a real, such as 3.0,
/// as NumPy does.
std::int64_t whole_number(const Table& table, std::string_view field, std::string_view what,
                          std::int64_t least, std::int64_t most);

std::int64_t read_label(const Table& table, std::string_view field);

/// The row as text, with commas between its fields and with decimal points. The fields must be
/// whole numbers if `are_labels` is set, and otherwise real numbers.
std::string plain_row(Table& table, const Fields& row, bool are_labels);

}  // namespace goku::io
