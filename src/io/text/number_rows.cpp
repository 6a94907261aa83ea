#include "io/text/number_rows.hpp"

#include <algorithm>

#include "io/text/text.hpp"

namespace goku::io {

void each_row(const std::filesystem::path& path, std::size_t columns,
              const std::function<void(Table&, const Fields&)>& visit) {
  each_piece(path, [&](TextReader& text) {
    Table table(text);
    if (const std::int64_t line =
            std::max(table.comment().empty() ? table.header_line() : 0, table.last_title_line());
        line > 0) {
      text.fail_at(line, "expected only rows of numbers, with no header or title above them");
    }
    table.refuse_empty_rows();
    if (columns == 0) columns = table.columns();
    while (const Fields* row = table.next()) {
      table.expect_fields(columns, columns);
      visit(table, *row);
    }
    table.check_decimal_commas();
  });
}

std::int64_t whole_number(const Table& table, std::string_view field, std::string_view what,
                          std::int64_t least, std::int64_t most) {
  if (field.find_first_of(".eE") != std::string_view::npos) {
    const double real = parse_number<double>(field).value_or(0.5);
    if (is_whole(real) && real >= double(least) && real <= double(most)) {
      return std::int64_t(real);
    }
  }
  return table.text().integer(field, what, least, most);
}

std::int64_t read_label(const Table& table, std::string_view field) {
  constexpr std::int64_t kLargest = 1'000'000'000'000'000'000;
  return whole_number(table, field, "the label", -kLargest, kLargest);
}

std::string plain_row(Table& table, const Fields& row, bool are_labels) {
  std::string line;
  for (const std::string_view field : row) {
    if (!line.empty()) line += ", ";
    if (are_labels) {
      line += std::to_string(read_label(table, field));
    } else {
      table.real(field, "the value");
      std::ranges::replace_copy(field, std::back_inserter(line), ',', '.');
    }
  }
  return line;
}

}  // namespace goku::io
