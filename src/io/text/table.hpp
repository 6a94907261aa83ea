#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/text/fields.hpp"
#include "io/text/text_reader.hpp"

namespace goku::io {

/// The rows of a text table, which may stand under titles and a header.
class Table {
 public:
  /// Finds the separator and the first row. A line of words above a column of numbers is the
  /// header. So is a comment above the first row, if it names the columns by words that goku knows.
  /// The caller must recognise any other header. `cure` is the advice that ends the message about
  /// an empty cell.
  explicit Table(TextReader& text, std::string_view cure = "");

  [[nodiscard]] std::string_view cure() const { return cure_; }
  [[nodiscard]] const TextReader& text() const { return text_; }
  [[nodiscard]] char separator() const { return separator_; }
  /// The number of fields in the header or, without a header, in the first row.
  [[nodiscard]] std::size_t columns() const {
    return (header_line_ != 0 ? header_ : first_row_).size();
  }
  [[nodiscard]] const Fields& header() const { return header_; }
  /// 0 if there is no header.
  [[nodiscard]] std::int64_t header_line() const { return header_line_; }
  /// Empty if there is none.
  [[nodiscard]] const Fields& first_row() const { return first_row_; }
  [[nodiscard]] std::int64_t first_line() const { return first_line_; }
  [[nodiscard]] std::string_view first_text() const { return first_text_; }
  /// The title that stands closest to the table, split as a row is. Empty if there is none.
  [[nodiscard]] const Fields& last_title() const { return last_title_; }
  [[nodiscard]] std::int64_t last_title_line() const { return last_title_line_; }
  /// Adds a warning if titles were skipped, since a damaged first row would look like a title.
  void warn_of_titles(std::vector<std::string>& warnings) const;

  /// The words of a comment just above the first row, if the comment has a word for each column.
  [[nodiscard]] const Fields& comment() const { return comment_; }

  /// Makes the first row the header.
  void take_header();
  void take_comment_as_header();
  /// Makes a row of empty fields, as pandas writes for a missing value, an error and not a blank.
  void refuse_empty_rows() { refuses_empty_rows_ = true; }
  /// Goes back to before the first row.
  void restart() { text_.seek(start_); }
  /// Null after the last row. The next call overwrites the row, but not the text that it views.
  const Fields* next();
  /// Fails unless the current row has `least` to `most` fields.
  void expect_fields(std::size_t least, std::size_t most) const {
    if (row_.size() < least || row_.size() > most) refuse_row();
  }

  /// Reads a field of the current row, which may have a decimal comma.
  double real(std::string_view field, std::string_view what);
  /// Fails if the commas in the numbers that were read may separate thousands. Call it at the end.
  void check_decimal_commas() const;

 private:
  struct SampleLine {
    TextReader::Place start;
    std::int64_t number = 0;
    std::string_view text;
    /// The comment on the line above, if any.
    std::string_view comment;
  };
  struct Shape {
    char separator = ' ';
    std::size_t filled = 0;
    std::size_t cells = 0;
  };

  Shape commonest_shape(const std::vector<SampleLine>& sample);
  bool is_title(std::string_view line, const Shape& shape);
  bool stands_above_numbers(const std::vector<SampleLine>& sample, std::size_t line);
  std::size_t split_heading(std::string_view line, Fields& fields);
  void read_comment(std::string_view line);
  void peek_first_row();
  [[noreturn]] void refuse_row() const;

  TextReader& text_;
  std::string_view cure_;
  FieldSplitter splitter_;
  char separator_ = ' ';
  bool refuses_empty_rows_ = false;
  Fields last_title_;
  std::int64_t last_title_line_ = 0;
  std::string_view last_title_text_;
  Fields comment_;
  Fields header_;
  std::int64_t header_line_ = 0;
  TextReader::Place start_;
  Fields first_row_;
  std::int64_t first_line_ = 0;
  std::string_view first_text_;
  std::string_view line_;
  Fields row_;
  /// The number of fields in the current row, including the empty fields at its end.
  std::size_t cells_ = 0;

  std::string_view comma_number_;
  std::int64_t comma_line_ = 0;
  bool comma_is_decimal_ = false;
  std::int64_t point_line_ = 0;
};

}  // namespace goku::io
