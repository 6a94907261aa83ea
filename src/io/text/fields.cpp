#include "io/text/fields.hpp"

#include <algorithm>
#include <cmath>

#include "io/text/text.hpp"

namespace goku::io {
namespace {

constexpr std::size_t kNowhere = std::string_view::npos;

// Puts a letter in place of each quoted field.
std::string without_quoted(std::string_view line) {
  std::string bare;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const bool opens =
        line[i] == '"' && (i == 0 || std::string_view(" \t,;\"").find(line[i - 1]) != kNowhere);
    const std::size_t close = opens ? line.find('"', i + 1) : kNowhere;
    bare += close == kNowhere ? line[i] : 'q';
    if (close != kNowhere) i = close;
  }
  return bare;
}

bool has_only_numbers(std::string_view words) {
  while (!words.empty()) {
    if (!is_number(take_word(words))) return false;
  }
  return true;
}

}  // namespace

bool is_attributes(std::string_view field) {
  return field == "{}" || (field.starts_with("{'") && field.ends_with('}'));
}

char separator_of(std::string_view line) {
  std::string stripped = without_quoted(line);
  if (const std::size_t brace = stripped.find('{');
      brace != kNowhere && is_attributes(stripped.substr(brace))) {
    stripped.resize(brace + 1);
  }
  std::string_view bare = stripped;
  if (const std::size_t tab = bare.find('\t'); tab != kNowhere && tab > 0) {
    if (has_only_numbers(bare)) return ' ';
    if (bare[tab - 1] != ',' && bare[tab - 1] != ';') return '\t';
  }
  if (bare.find(';') != kNowhere) return ';';
  const std::size_t comma = bare.find(',');
  if (comma == kNowhere) return ' ';
  const std::string_view first = take_word(bare);
  const std::string_view second = take_word(bare);
  if (comma <= stripped.size() - bare.size()) return ',';
  // "1 2 0,5" has a decimal comma, and "1 2 1.000,5" is a bad weight and not two names.
  const bool has_digits_only =
      is_number(first) && is_number(second) && bare.find_first_not_of(" 0123456789.,") == kNowhere;
  return has_digits_only || has_only_numbers(bare) ? ' ' : ',';
}

bool is_number(std::string_view field) {
  std::string pointed(field);
  std::ranges::replace(pointed, ',', '.');
  const auto value = parse_number<double>(pointed);
  return value && std::isfinite(*value) && !field.ends_with(',');
}

std::string as_field(std::string_view name) {
  if (name.find_first_of(" \t,;\"#%{") == kNowhere && !name.starts_with(kByteOrderMark)) {
    return std::string(name);
  }
  std::string field = "\"";
  for (const char c : name) field.append(c == '"' ? 2 : 1, c);
  return field + '"';
}

bool FieldSplitter::take_quoted(std::string_view& line, std::string_view& field) {
  std::size_t close = line.find('"', 1);
  bool escaped = false;
  for (; close != kNowhere && line.substr(close + 1).starts_with('"'); escaped = true) {
    close = line.find('"', close + 2);
  }
  if (close == kNowhere) return false;
  field = line.substr(1, close - 1);
  line.remove_prefix(close + 1);
  if (escaped) {
    std::string& plain = unescaped_.emplace_back();
    for (std::size_t i = 0; i < field.size(); i += field[i] == '"' ? 2 : 1) plain += field[i];
    field = plain;
  }
  return true;
}

std::size_t FieldSplitter::split(std::string_view line, char separator, Fields& fields) {
  const char also = separator == ' ' ? '\t' : separator;
  const auto separates = [=](char c) { return c == separator || c == also; };
  const auto pads = [=](char c) { return c == ' ' || (c == '\t' && separator != '\t'); };
  fields.clear();
  while (true) {
    while (!line.empty() && pads(line.front())) line.remove_prefix(1);
    std::string_view field;
    const bool quoted = line.starts_with('"');
    if (quoted && !take_quoted(line, field)) return 0;
    std::size_t length = fields.size() == 2 && is_attributes(line) ? line.size() : 0;
    while (length < line.size() && !separates(line[length])) ++length;
    const std::string_view bare = trim(line.substr(0, length));
    if (quoted && !bare.empty()) return 0;
    if (!quoted) field = bare;
    fields.emplace_back(field.data(), field.size());
    if (length == line.size()) break;
    line.remove_prefix(length + 1);
  }
  const std::size_t count = fields.size();
  while (!fields.empty() && fields.back().empty()) fields.pop_back();
  return count;
}

}  // namespace goku::io
