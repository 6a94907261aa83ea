#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

// One line of a text table. The separator ' ' stands for any run of spaces and tabs.
namespace goku::io {

using Fields = std::vector<std::string_view>;

/// Whether `field` is the dictionary that NetworkX writes after an edge, as in {'weight': 2}.
bool is_attributes(std::string_view field);

/// The separator that `line` suggests by itself.
char separator_of(std::string_view line);

/// Whether `field` is a finite number, with a decimal point or a decimal comma.
bool is_number(std::string_view field);

/// `name`, in quotes if needed, so that no separator splits it and it does not start a comment.
std::string as_field(std::string_view name);

class FieldSplitter {
 public:
  /// Splits `line` into `fields`, leaving out the empty fields at the end. The fields stay valid as
  /// long as `line` and this object do. Returns the number of fields including the empty ones, or 0
  /// if a quoted field does not end with its closing quote.
  std::size_t split(std::string_view line, char separator, Fields& fields);

 private:
  bool take_quoted(std::string_view& line, std::string_view& field);

  /// Fields whose doubled quotes were undone.
  std::deque<std::string> unescaped_;
};

}  // namespace goku::io
