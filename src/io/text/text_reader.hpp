#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "io/input_file.hpp"

namespace goku::io {

/// `text` in quotes, escaped and shortened, for a message.
std::string quote(std::string_view text);

/// A text file, read line by line. Its errors are InputErrors that name the file and the line.
class TextReader {
 public:
  struct Place {
    std::size_t position = 0;
    std::int64_t line_number = 0;
  };

  struct Comment {
    std::string_view text;
    /// 0 if there is none.
    std::int64_t line_number = 0;
  };

  /// Lines of the file that are missing from the text, before the line that starts at `position`.
  struct Gap {
    std::size_t position = 0;
    std::int64_t lines = 0;
    /// How many of the missing lines are not comments.
    std::int64_t filled_lines = 0;
  };

  explicit TextReader(InputFile file)
      : TextReader(std::move(file.name), std::move(file.bytes), 0) {}
  /// Some whole lines of a file, which has `lines_before` above them.
  TextReader(std::string name, std::string text, std::int64_t lines_before);

  /// Says that the text is a file's first lines and then some later ones. Line numbers then allow
  /// for the gap, and readers leave out the checks that need the whole file.
  void set_gap(const Gap& gap) { gap_ = gap; }
  [[nodiscard]] const std::optional<Gap>& gap() const { return gap_; }

  [[nodiscard]] const std::string& name() const { return name_; }
  /// The separator that a spreadsheet's first line, such as "sep=;", declares. That line is
  /// skipped.
  [[nodiscard]] std::optional<char> declared_separator() const { return declared_separator_; }
  /// The line number of the last comment so far that could also be a row, or 0 if there is none.
  /// "#tag,ann" could be a row, and "# note" could not.
  [[nodiscard]] std::int64_t doubtful_comment_line() const { return doubtful_comment_line_; }
  [[nodiscard]] const Comment& last_comment() const { return last_comment_; }
  [[nodiscard]] Place place() const { return {position_, line_number_}; }
  void seek(const Place& place) {
    position_ = place.position;
    line_number_ = place.line_number;
  }

  /// The text that is not yet read.
  [[nodiscard]] std::string_view rest() const { return std::string_view(text_).substr(position_); }
  [[nodiscard]] std::int64_t line_number() const { return line_number_; }

  /// The next line that is not a % or # comment, trimmed. It may be blank.
  std::optional<std::string_view> next_line_or_blank();
  /// The next line that is neither a comment nor blank.
  std::optional<std::string_view> next_line();
  /// Like next_line(), but also skips lines that hold only separators, which is how spreadsheets
  /// write a blank row.
  std::optional<std::string_view> next_row();

  /// Reads a field of the current line. `what` names it in an error.
  [[nodiscard]] std::int64_t integer(std::string_view field, std::string_view what,
                                     std::int64_t least, std::int64_t most) const;
  [[nodiscard]] double real(std::string_view field, std::string_view what) const;
  void expect_utf8(std::string_view field) const;
  /// Fails unless `remainder`, the unread part of the current line, is blank.
  void expect_end(std::string_view remainder, std::string_view after) const;

  /// The end of a message about an incomplete line, which says that the file may be truncated.
  /// Empty if the line has a line end.
  [[nodiscard]] std::string_view truncation_hint() const;
  [[noreturn]] void fail(std::string_view cause) const { fail_at(line_number_, cause); }
  /// Line 0 stands for the whole file.
  [[noreturn]] void fail_at(std::int64_t line, std::string_view cause) const;

 private:
  std::string name_;
  std::string text_;
  std::size_t position_ = 0;
  std::int64_t line_number_ = 0;
  std::optional<char> declared_separator_;
  std::int64_t doubtful_comment_line_ = 0;
  Comment last_comment_;
  std::optional<Gap> gap_;
};

/// Reads a file about a megabyte at a time, so that it is never held whole. `visit` reads each
/// piece to its end.
void each_piece(const std::filesystem::path& path, const std::function<void(TextReader&)>& visit);

}  // namespace goku::io
