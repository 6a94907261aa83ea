#include "tests/ptx/syntax.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

namespace goku::ptx {
namespace {

constexpr auto kNowhere = std::string_view::npos;

bool is_in_word(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '.' || c == '%' ||
         c == '$' || c == '-';
}

/// The position just after the brace that closes the one at `open`.
std::size_t end_of_scope(std::string_view code, std::size_t open) {
  int depth = 0;
  do {
    depth += code[open] == '{' ? 1 : code[open] == '}' ? -1 : 0;
    ++open;
  } while (depth > 0);
  return open;
}

std::string_view name_in(std::string_view head) {
  const Statement words = split_statements(head).front();
  // A device function's result, in brackets, comes before its name.
  return words[1] == "(" ? *std::next(std::ranges::find(words, ")")) : words[1];
}

}  // namespace

std::vector<Statement> split_statements(std::string_view code) {
  std::vector<Statement> statements;
  Statement words;
  for (std::size_t at = 0; at < code.size();) {
    const char c = code[at];
    std::size_t end = at + 1;
    if (code.substr(at, 2) == "//") {
      end = code.find('\n', at);
    } else if (std::isspace(static_cast<unsigned char>(c)) == 0 && c != ',') {
      while (is_in_word(c) && end < code.size() && is_in_word(code[end])) ++end;
      const bool is_scope = words.empty() && (c == '{' || c == '}');
      if (c != ';') words.push_back(code.substr(at, end - at));
      if ((is_scope || c == ';' || c == ':') && !words.empty()) {
        statements.push_back(std::exchange(words, {}));
      }
    }
    at = end;
  }
  if (!words.empty()) statements.push_back(words);
  return statements;
}

std::string_view source_of(const Statement& statement) {
  return {statement.front().begin(), statement.back().end()};
}

Module::Module(std::string code) : code_(std::move(code)) {
  const std::string_view all = code_;
  for (std::size_t at = 0; at < all.size();) {
    std::size_t end = std::min(all.find('\n', at), all.size());
    const std::string_view line = all.substr(at, end - at);
    const std::size_t keyword = std::min(line.find(".entry "), line.find(".func "));
    if (line.starts_with(".target sm_")) {
      target = std::stoi(std::string(line.substr(11)));
    } else if (line.starts_with('.') && line.find(".shared ") != kNowhere) {
      shared.push_back(split_statements(line).front());
    } else if (line.starts_with('.') && keyword != kNowhere) {
      const std::size_t open = end = all.find_first_of("{;", at);
      const std::string_view head = all.substr(at + keyword, open - at - keyword);
      if (all[open] == '{') {
        end = end_of_scope(all, open);
        functions[name_in(head)] = {head, all.substr(open, end - open)};
      }
    }
    at = end + 1;
  }
}

}  // namespace goku::ptx
