#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/file_roles.hpp"
#include "goku/context.hpp"
#include "goku/io.hpp"

namespace goku::cli {

struct CommonOptions {
  ContextOptions context;
  io::ReadOptions read;
  std::uint64_t seed = 0;
  bool json = false;
};

Option seed_option(CommonOptions& common);
Option threads_option(CommonOptions& common);
Option json_option(CommonOptions& common);
/// Appends the options that say how to read a graph file.
void add_read_options(std::vector<Option>& options, io::ReadOptions& read);
/// Appends the options for reading, and also --seed, --json and the context's options, for a
/// command that computes on graphs.
void add_common_options(std::vector<Option>& options, CommonOptions& common);

/// A required, positional graph file. `role` starts its help.
Option graph_input_option(const char* name, const std::string& role, std::filesystem::path& input);
Option features_option(std::filesystem::path& features);
Option labels_option(std::filesystem::path& labels);
/// The required -o of a command that writes a graph.
Option graph_output_option(std::filesystem::path& output);

/// Throws UsageError, for `work` that only the CPU can do.
[[noreturn]] void refuse_device(const std::string& work, Device device);

}  // namespace goku::cli
