#pragma once

// --method, and the options that belong to some methods only.

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "goku/io.hpp"
#include "goku/methods.hpp"

namespace goku::cli {

struct MethodArguments {
  std::string method = "goku";
  /// The text of each flag that was given. It is read once the method is known.
  std::map<std::string, std::string> given;
  /// The file for a method's option that is an array over the nodes, and the flag that names the
  /// file.
  std::filesystem::path array;
  std::string array_flag;
};

void add_method_options(std::vector<Option>& options, MethodArguments& arguments);

/// Throws UsageError for an option that the method does not take, or a value out of range.
MethodOptions choose_method(MethodArguments& arguments, std::uint64_t seed);

/// If `arguments.array` named a file, points the method's array option at the numbers of `table`.
/// The returned vector owns those numbers, and must outlive `options`.
[[nodiscard]] std::vector<double> pass_node_array(const MethodArguments& arguments,
                                                  const io::FeatureFile& table,
                                                  MethodOptions& options);

}  // namespace goku::cli
