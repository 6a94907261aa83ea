#pragma once

// --method, and the options that belong to some methods only.

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "cli/command.hpp"
#include "goku/methods.hpp"
#include "io/tables/feature_file.hpp"

namespace goku::cli {

struct MethodArguments {
  std::string method = "goku";
  /// What each method alone takes. The fields below go to all that have them.
  std::tuple<RewireOptions, SdrfOptions, FosrOptions, BorfOptions, GtrOptions, DelaunayOptions,
             LaserOptions, ExpanderOptions, CompleteOptions>
      own;
  bool verify = true;
  std::filesystem::path coordinates;
  std::optional<std::int64_t> steps;
  std::optional<std::int64_t> max_edges;
  /// Each option that was given, and the methods that take it.
  std::map<std::string, std::vector<std::string>> given;
};

void add_method_options(std::vector<Option>& options, MethodArguments& arguments);

/// Throws UsageError for an option that the method does not take.
MethodOptions choose_method(const MethodArguments& arguments, std::uint64_t seed);

/// Gives Delaunay the table that --coordinates named, if it did. The result holds the numbers.
[[nodiscard]] std::vector<double> pass_coordinates(const MethodArguments& arguments,
                                                   const io::FeatureFile& table,
                                                   MethodOptions& options);

}  // namespace goku::cli
