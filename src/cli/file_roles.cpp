#include "cli/file_roles.hpp"

#include <utility>

#include "goku/error.hpp"
#include "io/files.hpp"
#include "io/formats/edge_index.hpp"

namespace goku::cli {
namespace {

constexpr const char* kInputGraph = "the input graph";
constexpr const char* kInputWeights = "the input graph's weights";

}  // namespace

FileRoles& FileRoles::reads(const Path& path, const std::string& role) {
  files_.push_back({path == "-" ? "/dev/stdin" : path, role});
  return *this;
}

FileRoles& FileRoles::reads_graph(const Path& path) {
  const bool is_npy = io::format_extension(path) == ".npy";
  return reads(path, kInputGraph).reads(is_npy ? io::find_weights(path) : Path(), kInputWeights);
}

void FileRoles::add_output(File file, const std::string& replaces) {
  if (io::is_standard_output(file.path) && std::exchange(uses_stdout_, true)) {
    throw InputError("two outputs cannot share standard output");
  }
  for (const File& other : files_) {
    if (other.role == replaces || !io::is_same_file(file.path, other.path)) continue;
    throw InputError(file.path.string() + ": is named as both " + file.role + " and " + other.role);
  }
  files_.push_back(std::move(file));
}

FileRoles& FileRoles::writes(const Path& path, const std::string& role) {
  add_output({path, role}, "");
  return *this;
}

FileRoles& FileRoles::writes_edges(const Path& path, bool is_graph) {
  const bool replaces = is_graph && !files_.empty() && io::is_same_file(path, files_.front().path);
  add_output({path, "the output"}, replaces ? kInputGraph : "");
  if (io::extension_of(path) == ".npy") {
    add_output({io::weights_path(path), "the output's weights"}, replaces ? kInputWeights : "");
  }
  return *this;
}

}  // namespace goku::cli
