#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace goku::cli {

/// The files that one command reads and writes. Before any work starts, an output is refused if it
/// is the same file as an input or another output. Empty paths are ignored.
class FileRoles {
 public:
  using Path = std::filesystem::path;

  /// `role` is what messages call the file. Declare the input graph first, and the outputs last.
  FileRoles& reads(const Path& path, const std::string& role);
  /// Declares the input graph and, for a .npy file, the weights file that may be beside it.
  FileRoles& reads_graph(const Path& path);
  FileRoles& writes(const Path& path, const std::string& role = "the output");
  /// Declares an output of edges and, for a .npy file, the values file beside it. If `is_graph` is
  /// set, the output may replace the input graph.
  FileRoles& writes_edges(const Path& path, bool is_graph);

 private:
  struct File {
    Path path;
    std::string role;
  };

  /// The output is allowed to be the same file as the one whose role is `replaces`.
  void add_output(File file, const std::string& replaces);

  std::vector<File> files_;
  bool uses_stdout_ = false;
};

}  // namespace goku::cli
