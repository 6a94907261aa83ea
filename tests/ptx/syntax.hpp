#pragma once

// PTX text, cut into functions and statements. All views point into the module's text.

#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace goku::ptx {

/// Words and single marks of punctuation, without commas or the closing semicolon.
/// A label, and each brace of a scope, is a statement of its own.
using Statement = std::vector<std::string_view>;

std::vector<Statement> split_statements(std::string_view code);

/// The statement as it was written.
std::string_view source_of(const Statement& statement);

/// A kernel or a device function.
struct Function {
  /// From `.entry` or `.func` up to the body.
  std::string_view head;
  /// With its braces.
  std::string_view body;
};

/// One object's PTX.
class Module {
 public:
  explicit Module(std::string code);
  Module(const Module&) = delete;
  Module& operator=(const Module&) = delete;

  /// As 75 for sm_75.
  int target = 0;
  std::map<std::string_view, Function> functions;
  /// The declarations of shared memory that stand outside any function.
  std::vector<Statement> shared;

 private:
  std::string code_;
};

}  // namespace goku::ptx
