#pragma once

#include <filesystem>

#include "cli/common_options.hpp"
#include "cli/method_options.hpp"
#include "cli/partitioning.hpp"

namespace goku::cli {

struct RewireArguments {
  std::filesystem::path input;
  std::filesystem::path output;
  std::filesystem::path features;
  std::filesystem::path labels;
  std::filesystem::path report;
  std::filesystem::path types;
  std::filesystem::path parents;
  std::filesystem::path protected_edges;
  MethodArguments method;
  CommonOptions common;
  PartitionArguments partition;
};

/// `goku rewire`, where the input is a folder.
void rewire_collection(const RewireArguments& arguments, MethodOptions options);

}  // namespace goku::cli
