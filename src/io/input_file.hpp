#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

struct gzFile_s;

namespace goku::io {

/// A file, a pipe or, for "-", standard input. gzip is unpacked. Its errors are InputErrors.
class InputStream {
 public:
  /// The most that one read() appends.
  static constexpr unsigned kChunkSize = 1U << 18U;

  explicit InputStream(const std::filesystem::path& path);

  /// The name by which messages call the input.
  [[nodiscard]] const std::string& name() const { return name_; }
  /// Appends the next chunk of the input to `bytes`. Returns false at the end.
  bool read(std::string& bytes);
  [[nodiscard]] bool compressed() const;
  /// seek() and size() need a regular file, and count its bytes after unpacking. size() has to read
  /// the whole of a gzipped file, and leaves the stream at the end.
  void seek(std::int64_t position);
  std::int64_t size();

 private:
  std::string name_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
  std::string chunk_;
};

/// The extension in lower case, with its dot, and from before any ".gz".
std::string format_extension(const std::filesystem::path& path);

/// The whole of an InputStream.
struct InputFile {
  /// Throws InputError.
  explicit InputFile(const std::filesystem::path& path);

  std::string name;
  /// As format_extension() gives it.
  std::string extension;
  std::string bytes;
  bool compressed = false;
};

}  // namespace goku::io
