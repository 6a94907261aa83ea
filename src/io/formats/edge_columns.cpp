#include "io/formats/edge_columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <vector>

#include "io/text/column_names.hpp"
#include "io/text/text.hpp"

namespace goku::io {
namespace {

constexpr const char* kAdvice = "choose them with --columns SOURCE,TARGET[,WEIGHT]";

std::vector<std::size_t> columns_named(const Fields& header, const std::string& name) {
  std::vector<std::size_t> found;
  for (std::size_t column = 0; column < header.size(); ++column) {
    if (lower_case(header[column]) == lower_case(name)) found.push_back(column);
  }
  return found;
}

// Among names as ids, "node1 node2" is an edge if either of them is on another row.
bool first_row_recurs(Table& table) {
  const Fields& first = table.first_row();
  const auto is_end = [&](std::string_view field) {
    return field == first[0] || field == first[1];
  };
  table.next();
  const Fields* row = table.next();
  while (row != nullptr && std::ranges::none_of(*row, is_end)) row = table.next();
  table.restart();
  return row != nullptr;
}

// ",0,1": no heading over the row numbers, and the columns' numbers for names.
bool is_pandas_header(const Fields& row) {
  return row.size() >= 3 && row[0].empty() && row[1] == "0" && row[2] == "1";
}

void settle_header(Table& table, const ReadOptions& options) {
  const Fields& first = table.first_row();
  if (table.header_line() != 0 || first.empty()) return;
  const auto is_chosen = [&](const Fields& words) {
    return std::ranges::any_of(options.columns, [&](const std::string& name) {
      return !is_number(name) && !columns_named(words, name).empty();
    });
  };
  if (is_chosen(table.comment())) {
    table.take_comment_as_header();
  } else if (is_chosen(first) || is_pandas_header(first) ||
             (std::ranges::count_if(first, names_an_end) >= 2 && first.size() >= 2 &&
              std::ranges::none_of(first, is_number) && !first_row_recurs(table))) {
    table.take_header();
  } else if (names_both_ends(table.last_title())) {
    // R writes such a header above a column of row names.
    table.text().fail_at(table.last_title_line(),
                         fmt::format("this header names {} columns, but the first edge has {}; "
                                     "if it is a title, start it with #",
                                     table.last_title().size(), first.size()));
  }
}

std::optional<std::size_t> find_column(const Table& table, const std::string& choice) {
  if (const auto number = parse_number<std::size_t>(choice)) {
    return *number >= 1 && *number <= table.columns() ? std::optional(*number - 1) : std::nullopt;
  }
  const std::vector<std::size_t> found = columns_named(table.header(), choice);
  if (found.size() > 1) {
    table.text().fail_at(table.header_line(), "several columns are named " + quote(choice) +
                                                  "; give --columns their numbers");
  }
  return found.empty() ? std::nullopt : std::optional(found.front());
}

std::optional<EdgeColumns> chosen_columns(const Table& table, const ReadOptions& options) {
  const std::int64_t line = table.header_line() != 0 ? table.header_line() : table.first_line();
  std::vector<std::size_t> chosen;
  for (const std::string& choice : options.columns) {
    const auto column = find_column(table, choice);
    if (!column && options.columns_are_optional) return std::nullopt;
    if (!column) {
      std::vector<std::string> headings(table.header().size());
      std::ranges::transform(table.header(), headings.begin(), quote);
      table.text().fail_at(
          line,
          fmt::format("there is no column {}; the columns are 1 to {}{}{}", quote(choice),
                      table.columns(), headings.empty() ? "" : ": ", fmt::join(headings, ", ")));
    }
    if (std::ranges::count(chosen, *column) != 0) {
      table.text().fail_at(line, "--columns has the column " + quote(choice) + " twice");
    }
    chosen.push_back(*column);
  }
  if (chosen.size() < 2) return std::nullopt;
  // Without a header, rows whose last cells are empty hide how many columns there are.
  return EdgeColumns{
      .source = chosen[0],
      .target = chosen[1],
      .weight = chosen.size() > 2 ? std::optional(chosen[2]) : std::nullopt,
      .least = std::ranges::max(chosen) + 1,
      .most = table.header_line() != 0 ? table.columns() : std::numeric_limits<std::size_t>::max()};
}

// As pandas and R head the column that numbers the rows.
bool names_row_numbers(std::string_view name) {
  return name.empty() || names_nodes(name) || lower_case(name) == "index" ||
         name.starts_with("Unnamed: ");
}

// A header that has just two ends leaves no doubt if it has a "weight", or only row numbers
// besides.
std::optional<EdgeColumns> columns_by_header(const Table& table, const ReadOptions& options) {
  const Fields& header = table.header();
  std::vector<std::size_t> ends;
  for (std::size_t column = 0; column < header.size(); ++column) {
    if (names_an_end(header[column]) && !names_nodes(header[column])) ends.push_back(column);
  }
  if (ends.size() != 2) return std::nullopt;
  EdgeColumns columns{.source = ends[0],
                      .target = ends[1],
                      .weight = {},
                      .least = ends[1] + 1,
                      .most = header.size()};
  if (options.unweighted) return columns;
  std::vector<std::size_t> weights = columns_named(header, "weight");
  if (weights.empty()) {
    for (std::size_t column = 0; column < header.size(); ++column) {
      if (column == ends[0] || column == ends[1] || names_row_numbers(header[column])) continue;
      if (!names_weights(header[column])) return std::nullopt;
      weights.push_back(column);
    }
    if (weights.empty()) return columns;
  }
  if (weights.size() != 1) return std::nullopt;
  columns.weight = weights[0];
  columns.least = std::max(columns.least, weights[0] + 1);
  return columns;
}

EdgeColumns columns_by_position(const Table& table, const ReadOptions& options, bool konect) {
  const Fields& header = table.header();
  const std::size_t count = table.columns();
  // Three columns might as well be "index, source, target" or "source, target, year".
  const bool ends_suffice = options.unweighted && names_both_ends(header) &&
                            std::ranges::count_if(header, names_an_end) <= 2;
  if (count == 2 && !columns_named(header, "weight").empty()) {
    table.text().fail_at(table.header_line(), "the header has a weight, but not two ids beside it");
  }
  if (header.size() == 3 && !names_weights(header[2]) && !ends_suffice) {
    table.text().fail_at(
        table.header_line(),
        fmt::format("the columns must be source, target and weight, but the third is named {}; {}",
                    quote(header[2]), kAdvice));
  }
  // pandas and R number the rows in such a column.
  if (!header.empty() && header[0].empty()) {
    table.text().fail_at(
        table.header_line(),
        fmt::format("the first column has no heading, so it may number the rows and not be one of "
                    "the edge's columns; {}",
                    kAdvice));
  }
  if (count < 2 || (count > (konect ? 4 : 3) && !ends_suffice)) {
    table.text().fail_at(
        header.empty() ? table.first_line() : table.header_line(),
        fmt::format(
            R"(expected "source target" or "source target weight", not {} column{}{}{})", count,
            count < 2 ? "" : fmt::format("s; {}", kAdvice),
            table.separator() == ',' && count == 4 ? ", or quote a decimal comma" : "",
            count > 3 && header.empty() ? "; an adjacency matrix must be saved as .mtx" : ""));
  }
  // --unweighted ignores numbers. A word there, as in SIF's "ann knows bob", may be an end.
  const Fields& first = table.first_row();
  if (header.empty() && first.size() == 3 && !parse_number<double>(first[2]) &&
      !is_number(first[2]) && !is_attributes(first[2]) &&
      (options.unweighted || !is_number(first[1]))) {
    table.text().fail_at(
        table.first_line(),
        fmt::format(
            "the third column must be a weight, not {}; if the ends are in other columns, {}",
            quote(first[2]), kAdvice));
  }
  return {.weight = count > 2 ? std::optional<std::size_t>(2) : std::nullopt,
          .least = options.unweighted ? 2 : count,
          .most = count};
}

}  // namespace

EdgeColumns choose_columns(Table& table, const ReadOptions& options, bool konect) {
  settle_header(table, options);
  if (table.first_row().empty()) return {};
  auto chosen = chosen_columns(table, options);
  if (!chosen) chosen = columns_by_header(table, options);
  EdgeColumns columns = chosen ? *chosen : columns_by_position(table, options, konect);
  if (options.unweighted) columns.weight.reset();
  return columns;
}

std::string describe_layout(const Table& table, const EdgeColumns& columns) {
  const char separator = table.separator();
  return fmt::format("separated by {}; {}; source in column {}, target in {}{}",
                     separator == ' ' ? "blanks" : quote({&separator, 1}),
                     table.header_line() == 0
                         ? "no header"
                         : fmt::format("header on line {}", table.header_line()),
                     columns.source + 1, columns.target + 1,
                     columns.weight ? fmt::format(", weight in {}", *columns.weight + 1) : "");
}

}  // namespace goku::io
