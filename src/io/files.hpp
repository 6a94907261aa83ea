#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace goku::io {

struct FileCloser {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using FileHandle = std::unique_ptr<std::FILE, FileCloser>;

/// The extension in lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

bool is_standard_output(const std::filesystem::path& path);

/// The file that writing to `path` makes or replaces, through any symbolic links.
std::filesystem::path destination_of(const std::filesystem::path& path);

/// Whether writing to one of the two paths would change the other. False if either path is empty, a
/// device or a pipe.
bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b);

/// Throws InputError if `path` cannot be written. It creates nothing.
void check_writable(const std::filesystem::path& path);

/// A hidden file that is removed unless it takes the place of its destination.
struct Temporary;

/// Commits several output files together. While a group exists, the files that its thread commits
/// stay under their hidden names. The group's commit() renames them all, with signals held back.
/// Without that call, all of them are removed. If groups are nested, only the commit() of the
/// outermost group counts.
class OutputGroup {
 public:
  OutputGroup();
  OutputGroup(const OutputGroup&) = delete;
  OutputGroup& operator=(const OutputGroup&) = delete;
  ~OutputGroup();

  /// Makes `folder` if it does not exist. It is removed again unless the group commits.
  void make_folder(const std::filesystem::path& folder);
  void add(std::unique_ptr<Temporary> file);
  void commit();

 private:
  OutputGroup* outermost_;
  std::vector<std::unique_ptr<Temporary>> files_;
  std::vector<std::filesystem::path> new_folders_;
};

/// A file that appears whole or not at all: it takes the place of `path` only in commit().
/// Devices and pipes are written directly.
class OutputFile {
 public:
  /// From its creation, the new file has the permissions of the file that it replaces. If it
  /// replaces none, it has the permissions of `model`.
  explicit OutputFile(std::filesystem::path path, const std::filesystem::path& model = {});
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Unbuffered, so that a full disk shows here. Pass large pieces.
  void write(std::string_view bytes);
  /// Closes this file and opens a second file at `path`. commit() commits the two together.
  OutputFile& open_companion(std::filesystem::path path);
  void commit();

 private:
  void close();
  [[noreturn]] void fail() const;

  std::filesystem::path path_;
  /// Null when there is nothing to rename or remove.
  std::unique_ptr<Temporary> temporary_;
  FileHandle file_;
  std::unique_ptr<OutputFile> companion_;
};

}  // namespace goku::io
