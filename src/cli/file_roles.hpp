#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace goku::cli {

/// The files of one command. It refuses an output that is another of them, before any work.
/// An empty path is no file.
class FileRoles {
 public:
  using Path = std::filesystem::path;

  /// `role` names the file to the user. The graph comes first, and outputs last.
  FileRoles& reads(const Path& path, const std::string& role);
  /// With the weights that may be beside it.
  FileRoles& reads_graph(const Path& path);
  FileRoles& writes(const Path& path, const std::string& role = "the output");
  /// With the values beside a .npy file. If it is a graph, it may replace the input graph.
  FileRoles& writes_edges(const Path& path, bool is_graph);

 private:
  struct File {
    Path path;
    std::string role;
  };

  /// It may be the file of the role `replaces`.
  void add_output(File file, const std::string& replaces);

  std::vector<File> files_;
  bool uses_stdout_ = false;
};

}  // namespace goku::cli
