#include "io/text/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "io/text/column_names.hpp"
#include "io/text/text.hpp"

namespace goku::io {
namespace {

constexpr std::size_t kSampleLines = 64;

bool has_number(const Fields& fields) { return std::ranges::any_of(fields, is_number); }

// Whether the comma may separate thousands. It may in 1,234, but not in 0,234 or 1,23.
bool may_group_thousands(std::string_view number) {
  if (number.starts_with('-') || number.starts_with('+')) number.remove_prefix(1);
  const std::size_t comma = number.find(',');
  return comma >= 1 && comma <= 3 && number.size() == comma + 4 && !number.starts_with('0');
}

}  // namespace

Table::Table(TextReader& text, std::string_view cure) : text_(text), cure_(cure) {
  std::vector<SampleLine> sample;
  while (sample.size() < kSampleLines) {
    start_ = text.place();
    const auto line = text.next_row();
    if (!line) break;
    const TextReader::Comment& comment = text.last_comment();
    const bool follows = comment.line_number != 0 && comment.line_number + 1 == text.line_number();
    sample.push_back({.start = start_,
                      .number = text.line_number(),
                      .text = *line,
                      .comment = follows ? comment.text : std::string_view()});
  }
  if (sample.empty()) return;
  const Shape shape = commonest_shape(sample);
  separator_ = shape.separator;

  std::size_t first = 0;
  for (; first + 1 < sample.size() && is_title(sample[first].text, shape); ++first) {
    last_title_text_ = sample[first].text;
    last_title_line_ = sample[first].number;
    split_heading(last_title_text_, last_title_);
  }
  start_ = sample[first].start;
  peek_first_row();
  if (stands_above_numbers(sample, first)) {
    take_header();
  } else {
    read_comment(sample[first].comment);
  }
}

// Takes the comment above the first row as the header if it names the columns, which is how
// numpy.savetxt writes a header. Words separated by blanks must include two known headings, since
// prose may have as many words as there are columns, and one of them may be "from".
void Table::read_comment(std::string_view line) {
  line = trim(line.substr(std::min(line.find_first_not_of("#%"), line.size())));
  Fields words;
  split_heading(line, words);
  if (words.size() != first_row_.size() || has_number(words)) return;
  comment_ = words;
  const auto is_known = [](std::string_view word) {
    return names_an_end(word) || names_weights(word) || names_labels(word);
  };
  const int least = separator_of(line) == ' ' ? 2 : 1;
  if (std::ranges::count_if(words, is_known) >= least &&
      std::ranges::count_if(first_row_, is_known) < 2) {
    take_comment_as_header();
  }
}

void Table::take_comment_as_header() {
  header_ = comment_;
  header_line_ = first_line_ - 1;
}

Table::Shape Table::commonest_shape(const std::vector<SampleLine>& sample) {
  std::map<std::pair<char, std::size_t>, int> votes;
  Shape best;
  int most_votes = 0;
  for (const SampleLine& line : sample) {
    const char separator = text_.declared_separator().value_or(separator_of(line.text));
    const std::size_t cells = splitter_.split(line.text, separator, row_);
    // Lines with several fields or with numbers get more votes, so that the titles of a short file
    // do not outvote its rows.
    int& count = votes[{separator, row_.size()}];
    count += 1 + (row_.size() > 1 ? 1 : 0) + (has_number(row_) ? 2 : 0);
    if (count < most_votes) continue;
    most_votes = count;
    best = {.separator = separator, .filled = row_.size(), .cells = cells};
  }
  return best;
}

// Above numbers that any blanks separate, names may hold spaces, as in "Node 1<tab>Node 2".
std::size_t Table::split_heading(std::string_view line, Fields& fields) {
  const bool tabs = separator_ == ' ' && separator_of(line) == '\t';
  return splitter_.split(line, tabs ? '\t' : separator_, fields);
}

bool Table::is_title(std::string_view line, const Shape& shape) {
  // A line that starts with numbers is a row and not a title, even if it has the wrong separator.
  for (const char separator : {separator_, separator_of(line)}) {
    if (splitter_.split(line, separator, row_) == 0 || row_.empty()) return false;
    if (is_number(row_[0]) && (row_.size() == 1 || is_number(row_[1]))) return false;
  }
  // Where blanks separate the columns, a line of words with commas or semicolons is a sentence, and
  // so a title.
  const char own = separator_of(line);
  if (separator_ == ' ' && (own == ',' || own == ';')) return true;
  const std::size_t cells = split_heading(line, row_);
  return row_.size() != shape.filled && (row_.size() < shape.filled || cells != shape.cells);
}

bool Table::stands_above_numbers(const std::vector<SampleLine>& sample, std::size_t line) {
  split_heading(sample[line].text, row_);
  if (has_number(row_)) return false;
  std::vector<std::size_t> numbers(row_.size());
  for (std::size_t below = line + 1; below < sample.size(); ++below) {
    splitter_.split(sample[below].text, separator_, row_);
    for (std::size_t column = 0; column < std::min(row_.size(), numbers.size()); ++column) {
      if (is_number(row_[column])) ++numbers[column];
    }
  }
  const std::size_t rows = sample.size() - line - 1;
  return std::ranges::any_of(numbers, [&](std::size_t count) { return 2 * count > rows; });
}

void Table::peek_first_row() {
  restart();
  const Fields* row = next();
  first_row_ = row != nullptr ? *row : Fields();
  first_line_ = text_.line_number();
  first_text_ = line_;
  restart();
}

void Table::take_header() {
  restart();
  if (next() == nullptr) return;
  comment_.clear();
  split_heading(line_, header_);
  header_line_ = text_.line_number();
  start_ = text_.place();
  peek_first_row();
}

void Table::warn_of_titles(std::vector<std::string>& warnings) const {
  if (last_title_line_ == 0) return;
  warnings.push_back(fmt::format(
      "{}:{}: {} does not have the table's columns, so it and any lines above it were skipped as "
      "titles.",
      text_.name(), last_title_line_, quote(last_title_text_)));
}

const Fields* Table::next() {
  while (const auto line = text_.next_row()) {
    line_ = *line;
    cells_ = splitter_.split(line_, separator_, row_);
    if (cells_ == 0) {
      text_.fail("a quoted field must end with its quote, on the same line: " + quote(line_));
    }
    if (row_.empty() && refuses_empty_rows_) text_.fail("the value is missing");
    if (row_.empty()) continue;
    if (row_ == header_) {
      text_.fail("this line repeats the header; remove it, or rename the columns if it is a row");
    }
    return &row_;
  }
  return nullptr;
}

void Table::refuse_row() const {
  std::string hint;
  if (separator_ == ',' && row_.size() > columns()) {
    hint = "; a name or number with a comma needs quotes";
  } else if (row_.size() < std::min(cells_, columns())) {
    hint = fmt::format("; column {} is empty{}", row_.size() + 1, cure_);
  }
  if (row_.size() < columns()) hint += text_.truncation_hint();
  text_.fail(fmt::format("expected {} columns as on the lines above, not {}{}", columns(),
                         quote(line_), hint));
}

double Table::real(std::string_view field, std::string_view what) {
  if (const auto value = parse_number<double>(field)) {
    if (point_line_ == 0 && std::ranges::count(field, '.') != 0) point_line_ = text_.line_number();
    return *value;
  }
  if (!is_number(field)) return text_.real(field, what);
  if (comma_line_ == 0) {
    comma_line_ = text_.line_number();
    comma_number_ = field;
  }
  comma_is_decimal_ = comma_is_decimal_ || !may_group_thousands(field);
  std::string pointed(field);
  std::ranges::replace(pointed, ',', '.');
  return text_.real(pointed, what);
}

void Table::check_decimal_commas() const {
  if (comma_line_ == 0 || (comma_is_decimal_ && point_line_ == 0)) return;
  text_.fail_at(
      comma_line_,
      fmt::format("it is ambiguous whether {} has a decimal comma or a thousands separator{}; "
                  "write decimal points and no thousands separators",
                  quote(comma_number_),
                  point_line_ == 0 ? "" : fmt::format(", as line {} has a point", point_line_)));
}

}  // namespace goku::io
