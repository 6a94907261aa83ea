#include "io/formats/edge_columns.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <vector>

#include "io/text/column_names.hpp"
#include "io/text/names.hpp"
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

// Whether either of the first row's first two fields is on another row. Where ids are names, a
// first row such as "node1 node2" is then an edge and not a header.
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

// pandas writes the header ",0,1" for unnamed columns: the row numbers have no heading, and each
// other column is headed by its number.
bool is_pandas_header(const Fields& row) {
  return row.size() >= 3 && row[0].empty() && row[1] == "0" && row[2] == "1";
}

std::string quote_all(const Fields& headings) {
  std::vector<std::string> quoted(headings.size());
  std::ranges::transform(headings, quoted.begin(), quote);
  return fmt::format("{}", fmt::join(quoted, ", "));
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
      table.text().fail_at(
          line, fmt::format("there is no column {}; the columns are 1 to {}{}{}", quote(choice),
                            table.columns(), table.header().empty() ? "" : ": ",
                            quote_all(table.header())));
    }
    if (std::ranges::count(chosen, *column) != 0) {
      table.text().fail_at(line, "--columns has the column " + quote(choice) + " twice");
    }
    chosen.push_back(*column);
  }
  if (chosen.size() < 2) return std::nullopt;
  // Without a header there is no upper limit, since empty cells at the end of the first row may
  // hide further columns.
  return EdgeColumns{
      .source = chosen[0],
      .target = chosen[1],
      .weight = chosen.size() > 2 ? std::optional(chosen[2]) : std::nullopt,
      .least = std::ranges::max(chosen) + 1,
      .most = table.header_line() != 0 ? table.columns() : std::numeric_limits<std::size_t>::max()};
}

// A column is numeric if at least half of its values are numbers, or NetworkX's attributes.
std::vector<bool> are_numeric(Table& table, const std::vector<std::size_t>& columns) {
  std::vector<std::int64_t> numbers(columns.size());
  std::vector<std::int64_t> words(columns.size());
  while (const Fields* row = table.next()) {
    for (std::size_t k = 0; k < columns.size() && columns[k] < row->size(); ++k) {
      const std::string_view field = (*row)[columns[k]];
      if (!is_missing(field)) ++(is_number(field) || is_attributes(field) ? numbers : words)[k];
    }
  }
  table.restart();
  std::vector<bool> numeric(columns.size());
  for (std::size_t k = 0; k < columns.size(); ++k) {
    numeric[k] = numbers[k] > 0 && numbers[k] >= words[k];
  }
  return numeric;
}

[[noreturn]] void refuse_header(const Table& table) {
  const Fields& header = table.header();
  const auto refuse = [&](const std::string& cause) {
    return fmt::format("{}; {}, and add --bipartite if the two ends are different kinds of thing",
                       cause, kAdvice);
  };
  std::string message =
      refuse("it is unclear which two of these columns are an edge's ends: " + quote_all(header));
  if (header.size() == 2 && !columns_named(header, "weight").empty()) {
    message = "the header has a weight, but not two ids beside it";
  } else if (header[0].empty()) {
    message = refuse(
        "the first column has no heading, so it may number the rows and not be one of the edge's "
        "columns");
  }
  table.text().fail_at(table.header_line(), message);
}

EdgeColumns columns_by_header(Table& table, const ReadOptions& options,
                              std::vector<std::string>& warnings) {
  const Fields& header = table.header();
  const std::optional<EndColumns> ends = end_columns(header);
  if (!ends) refuse_header(table);
  EdgeColumns columns{.source = ends->source,
                      .target = ends->target,
                      .weight = {},
                      .least = std::max(ends->source, ends->target) + 1,
                      .most = header.size(),
                      .two_kinds = ends->two_kinds};
  if (options.unweighted) return columns;
  std::vector<std::size_t> others;
  Fields headings;
  for (std::size_t column = 0; column < header.size(); ++column) {
    if (column == ends->source || column == ends->target) continue;
    others.push_back(column);
    headings.push_back(header[column]);
  }
  // The rows are read only if the headings leave a doubt.
  WeightColumn found = weight_column(headings, std::vector(others.size(), true));
  if (!found.doubtful.empty()) found = weight_column(headings, are_numeric(table, others));
  if (!found.doubtful.empty()) {
    Fields doubtful;
    for (const std::size_t k : found.doubtful) doubtful.push_back(headings[k]);
    table.text().fail_at(
        table.header_line(),
        fmt::format("it is unclear whether the weights are in {}; pass --columns {},{},{} to take "
                    "them from {}, or --unweighted to take none",
                    quote_all(doubtful), ends->source + 1, ends->target + 1,
                    others[found.doubtful[0]] + 1, quote(doubtful[0])));
  }
  std::erase_if(headings, names_row_numbers);
  if (found.weight) {
    columns.weight = others[*found.weight];
    columns.least = std::max(columns.least, *columns.weight + 1);
  } else if (!headings.empty()) {
    warnings.push_back(fmt::format("{}: every edge has weight 1, and the text in {} was not read.",
                                   table.text().name(), quote_all(headings)));
  }
  return columns;
}

EdgeColumns columns_by_position(const Table& table, const ReadOptions& options, bool konect) {
  const std::size_t count = table.columns();
  if (count < 2 || count > (konect ? 4 : 3)) {
    table.text().fail_at(
        table.header_line() != 0 ? table.header_line() : table.first_line(),
        fmt::format(R"(expected "source target" or "source target weight", not {} column{}{}{})",
                    count, count < 2 ? "" : fmt::format("s; if each line is one edge, {}", kAdvice),
                    table.separator() == ',' && count == 4 ? ", or quote a decimal comma" : "",
                    count < 2
                        ? ""
                        : "; an adjacency matrix must be saved as .mtx, and an adjacency list with "
                          "an edge on each line"));
  }
  // --unweighted ignores a third column of numbers, but not one of words. A word there may be an
  // end of the edge, as in the SIF line "ann knows bob".
  const Fields& first = table.first_row();
  if (first.size() == 3 && !parse_number<double>(first[2]) && !is_number(first[2]) &&
      !is_attributes(first[2]) && (options.unweighted || !is_number(first[1]))) {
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

EdgeColumns choose_columns(Table& table, const ReadOptions& options, bool konect,
                           std::vector<std::string>& warnings) {
  if (table.first_row().empty()) return {};
  std::optional<EdgeColumns> columns = chosen_columns(table, options);
  if (!columns) {
    columns = table.header().size() >= 2 ? columns_by_header(table, options, warnings)
                                         : columns_by_position(table, options, konect);
  }
  if (options.unweighted) columns->weight.reset();
  return *columns;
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
