#include "io/formats/matrix_market.hpp"

#include <string>

#include "goku/graph.hpp"
#include "io/text/text.hpp"

namespace goku::io {
namespace {

// The banner's words after "%%MatrixMarket", in lower case.
std::optional<std::string> banner_words(std::string_view text) {
  constexpr std::string_view kName = "matrixmarket";
  const std::size_t start = text.find_first_not_of(" \t\r\n%");
  if (start == std::string_view::npos || text.find('%') > start ||
      lower_case(text.substr(start, kName.size())) != kName) {
    return std::nullopt;
  }
  text.remove_prefix(start + kName.size());
  return lower_case(text.substr(0, text.find_first_of("\r\n")));
}

}  // namespace

void check_empty_rows(const TextReader& text, std::int64_t rows, std::int64_t entries) {
  if (rows - (2 * entries) <= kMaxEmptyRows) return;
  text.fail("the header announces " + std::to_string(rows) + " rows for " +
            std::to_string(entries) + " entries; at most " + std::to_string(kMaxEmptyRows) +
            " rows may be empty");
}

bool has_matrix_market_banner(const TextReader& text) {
  return banner_words(text.rest()).has_value();
}

MatrixMarketReader::MatrixMarketReader(TextReader& text) : text_(text) {
  read_banner();
  read_sizes();
  cursor_.row = first_stored_row(0);
}

void MatrixMarketReader::read_banner() {
  const auto banner = banner_words(text_.rest());
  if (!banner) text_.fail_at(1, "a Matrix Market file must start with a %%MatrixMarket line");
  std::string_view words = *banner;
  const auto expect = [&](bool known, std::string_view word, const char* choices) {
    if (!known) text_.fail_at(1, "the banner has " + quote(word) + " in place of " + choices);
  };

  const std::string_view object = take_word(words);
  expect(object == "matrix", object, "matrix");

  const std::string_view layout = take_word(words);
  header_.dense = layout == "array";
  expect(header_.dense || layout == "coordinate", layout, "coordinate or array");

  const std::string_view field = take_word(words);
  if (field == "complex") text_.fail_at(1, "the values are complex; goku reads real ones");
  header_.pattern = field == "pattern" && !header_.dense;
  expect(header_.pattern || field == "real" || field == "double" || field == "integer" ||
             field == "unsigned-integer",
         field, header_.dense ? "real or integer" : "real, integer or pattern");

  const std::string_view symmetry = take_word(words);
  if (symmetry == "symmetric" || symmetry == "hermitian") {
    header_.symmetry = Symmetry::symmetric;
  } else if (symmetry == "skew-symmetric") {
    header_.symmetry = Symmetry::skew;
  } else {
    expect(symmetry == "general", symmetry, "general, symmetric or skew-symmetric");
  }
}

void MatrixMarketReader::read_sizes() {
  auto line = text_.next_line();
  if (!line) text_.fail("the file ends before the line that gives the matrix's size");
  const std::int64_t rows = text_.integer(take_word(*line), "the number of rows", 0, kMaxCount);
  header_.rows = rows;
  header_.columns = text_.integer(take_word(*line), "the number of columns", 0, kMaxCount);
  if (header_.symmetry != Symmetry::general && rows != header_.columns) {
    text_.fail("the banner says symmetric, but the matrix is not square");
  }
  if (!header_.dense) {
    header_.entries = text_.integer(take_word(*line), "the number of entries", 0, kMaxListed);
  } else if (header_.symmetry == Symmetry::general) {
    header_.entries = rows * header_.columns;
  } else {
    header_.entries = rows * (header_.symmetry == Symmetry::skew ? rows - 1 : rows + 1) / 2;
  }
  text_.expect_end(*line, "the matrix's size");

  if (text_.gap() && header_.dense) {
    text_.fail("a large matrix must be in the coordinate format to be read in shares");
  }
  // An entry takes a digit and a line end at the least.
  if (!text_.gap() && header_.entries > (std::ssize(text_.rest()) + 1) / 2) {
    text_.fail("the header announces " + std::to_string(header_.entries) +
               " entries, more than the file can hold; it may be truncated");
  }
  check_empty_rows(text_, rows, header_.entries);
}

std::int32_t MatrixMarketReader::first_stored_row(std::int32_t column) const {
  if (header_.symmetry == Symmetry::general) return 0;
  return header_.symmetry == Symmetry::skew ? column + 1 : column;
}

std::optional<MatrixMarketReader::Entry> MatrixMarketReader::next() {
  auto line = text_.next_line();
  if (entries_read_ == header_.entries) {
    if (!line) return std::nullopt;
    text_.fail("more entries than the " + std::to_string(header_.entries) + " in the header");
  }
  if (!line) {
    if (text_.gap()) return std::nullopt;
    text_.fail("the file is truncated: it ends after " + std::to_string(entries_read_) + " of " +
               std::to_string(header_.entries) + " entries");
  }
  ++entries_read_;

  Entry entry = cursor_;
  if (!header_.dense) {
    const auto index = [&](const char* what, std::int64_t most) {
      return static_cast<std::int32_t>(text_.integer(take_word(*line), what, 1, most) - 1);
    };
    entry.row = index("the row", header_.rows);
    entry.column = index("the column", header_.columns);
  } else if (++cursor_.row == header_.rows) {
    cursor_.row = first_stored_row(++cursor_.column);
  }
  entry.value = header_.pattern ? "1" : take_word(*line);
  text_.expect_end(*line, header_.pattern ? "an entry of a pattern matrix" : "the entry");
  return entry;
}

}  // namespace goku::io
