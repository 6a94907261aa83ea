#include "io/text/text_reader.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <utility>

#include "goku/error.hpp"
#include "io/text/names.hpp"
#include "io/text/text.hpp"

namespace goku::io {
namespace {

// Splitting a row takes many times its length in memory.
constexpr std::size_t kLongestRow = std::size_t{8} << 20;

bool is_comment(std::string_view line) {
  if (!line.starts_with('#')) return line.starts_with('%');
  // A row that starts with a spreadsheet's error value, such as #N/A, must not vanish as a comment.
  return !is_missing(line.substr(0, line.find_first_of(" \t,;")));
}

}  // namespace

std::string quote(std::string_view text) {
  constexpr std::size_t kLongest = 40;
  return fmt::format("{:?}{}", text.substr(0, kLongest), text.size() > kLongest ? "..." : "");
}

TextReader::TextReader(std::string name, std::string text, std::int64_t lines_before)
    : name_(std::move(name)), text_(std::move(text)), line_number_(lines_before) {
  if (text_.find('\0') != std::string::npos) {
    fail_at(0, "is not plain text; save it as UTF-8, and compress it with gzip or not at all");
  }
  if (text_.starts_with(kByteOrderMark)) position_ = kByteOrderMark.size();
  const std::string_view first = rest().substr(0, rest().find_first_of("\r\n"));
  if (first.size() > 4 && lower_case(first.substr(0, 4)) == "sep=" &&
      (first.size() == 5 || first.find_first_not_of(" \t,;", 4) == std::string_view::npos)) {
    declared_separator_ = first[4];
    position_ += first.size();
  }
}

std::optional<std::string_view> TextReader::next_line_or_blank() {
  while (position_ < text_.size()) {
    if (gap_ && position_ == gap_->position) line_number_ += gap_->lines;
    const std::string_view text = rest();
    std::size_t length = 0;
    while (length < text.size() && text[length] != '\n' && text[length] != '\r') ++length;
    position_ += length;
    if (rest().starts_with('\r')) ++position_;
    if (rest().starts_with('\n')) ++position_;
    ++line_number_;
    const std::string_view line = trim(text.substr(0, length));
    if (!is_comment(line)) return line;
    last_comment_ = {line, line_number_};
    if (line.size() > 1 && !is_blank(line[1]) && line[1] != line[0]) {
      doubtful_comment_line_ = line_number_;
    }
  }
  return std::nullopt;
}

std::optional<std::string_view> TextReader::next_line() {
  auto line = next_line_or_blank();
  while (line && line->empty()) line = next_line_or_blank();
  return line;
}

std::optional<std::string_view> TextReader::next_row() {
  auto line = next_line();
  const auto separates = [](char c) { return is_blank(c) || c == ',' || c == ';'; };
  while (line && std::ranges::all_of(*line, separates)) line = next_line();
  if (line && line->size() > kLongestRow) {
    fail(fmt::format("the line has over {} MB, which is the limit for a row", kLongestRow >> 20));
  }
  return line;
}

std::int64_t TextReader::integer(std::string_view field, std::string_view what, std::int64_t least,
                                 std::int64_t most) const {
  const auto value = parse_number<std::int64_t>(field);
  if (value && *value >= least && *value <= most) return *value;
  if (field.empty()) fail(fmt::format("{} is missing{}", what, truncation_hint()));
  fail(fmt::format("{} must be a whole number from {} to {}, not {}", what, least, most,
                   quote(field)));
}

double TextReader::real(std::string_view field, std::string_view what) const {
  if (const auto value = parse_number<double>(field)) return *value;
  if (field.empty()) fail(fmt::format("{} is missing{}", what, truncation_hint()));
  const bool has_comma = field.find(',') != std::string_view::npos;
  fail(fmt::format("{} {} is not a number that a double can hold{}", what, quote(field),
                   has_comma ? "; write a decimal point and no thousands separator" : ""));
}

void TextReader::expect_utf8(std::string_view field) const {
  if (utf8proc_decompose(reinterpret_cast<const utf8proc_uint8_t*>(field.data()), std::ssize(field),
                         nullptr, 0, UTF8PROC_STABLE) < 0) {
    fail(quote(field) + " is not UTF-8; save the file as UTF-8");
  }
}

void TextReader::expect_end(std::string_view remainder, std::string_view after) const {
  remainder = trim(remainder);
  if (!remainder.empty()) fail(fmt::format("unexpected {} after {}", quote(remainder), after));
}

std::string_view TextReader::truncation_hint() const {
  const bool cut = rest().empty() && !text_.ends_with('\n') && !text_.ends_with('\r');
  return cut ? "; the file ends inside this line, so it may be truncated" : "";
}

void TextReader::fail_at(std::int64_t line, std::string_view cause) const {
  throw InputError(line == 0 ? fmt::format("{}: {}", name_, cause)
                             : fmt::format("{}:{}: {}", name_, line, cause));
}

void each_piece(const std::filesystem::path& path, const std::function<void(TextReader&)>& visit) {
  constexpr std::size_t kPiece = 1 << 20;
  InputStream stream(path);
  std::string ahead;
  std::int64_t lines = 0;
  for (bool more = true; more;) {
    more = stream.read(ahead);
    // Wait until two pieces are buffered. A piece's worth of text then always remains, so that the
    // last piece too has enough rows for Table to find their layout.
    if (more && ahead.size() < 2 * kPiece) continue;
    std::size_t end = more ? ahead.find_first_of("\r\n", kPiece) : ahead.size();
    if (more && end >= ahead.size() - 1 && ahead.size() <= kPiece + kLongestRow) continue;
    end = std::min(end, ahead.size());
    if (more && ahead[end] == '\r' && ahead[end + 1] == '\n') ++end;
    TextReader text(stream.name(), ahead.substr(0, end + 1), lines);
    ahead.erase(0, end + 1);
    visit(text);
    lines = text.line_number();
  }
}

}  // namespace goku::io
