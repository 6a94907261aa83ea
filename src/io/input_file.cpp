#include "io/input_file.hpp"

#include <unistd.h>
#include <zlib.h>

#include <cerrno>
#include <memory>
#include <new>
#include <system_error>
#include <utility>

#include "goku/error.hpp"
#include "io/files.hpp"
#include "io/large_array.hpp"

namespace goku::io {
namespace {

gzFile open_standard_input() {
  static bool used = false;
  if (std::exchange(used, true)) throw InputError(R"("-" can stand for only one of the inputs)");
  return gzdopen(dup(STDIN_FILENO), "rb");
}

[[noreturn]] void fail_to_read(const std::string& name) {
  const std::string cause = std::generic_category().message(errno);
  throw InputError(name + ": cannot read: " + cause);
}

}  // namespace

// zlib passes anything but gzip through unchanged.
InputStream::InputStream(const std::filesystem::path& path)
    : name_(path == "-" ? "standard input" : path.string()),
      file_(path == "-" ? open_standard_input() : gzopen(path.c_str(), "rb"), gzclose) {
  if (!file_) fail_to_read(name_);
  chunk_.resize(kChunkSize);
}

bool InputStream::read(std::string& bytes) {
  if (const int size = gzread(file_.get(), chunk_.data(), kChunkSize); size > 0) {
    bytes.append(chunk_.data(), size);
    return true;
  }
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO) fail_to_read(name_);
  if (status == Z_BUF_ERROR) throw InputError(name_ + ": the gzip data is truncated");
  if (status != Z_OK) throw InputError(name_ + ": the gzip data is damaged");
  return false;
}

bool InputStream::compressed() const { return gzdirect(file_.get()) == 0; }

void InputStream::seek(std::int64_t position) {
  // gzdirect makes zlib look at the start of the file. Only after that does gzseek jump within an
  // uncompressed file, and not read all the bytes before `position`.
  gzdirect(file_.get());
  if (gzseek(file_.get(), position, SEEK_SET) < 0) fail_to_read(name_);
}

std::int64_t InputStream::size() {
  if (!compressed()) return static_cast<std::int64_t>(std::filesystem::file_size(name_));
  for (std::string skipped; read(skipped);) skipped.clear();
  return gztell(file_.get());
}

std::string format_extension(const std::filesystem::path& path) {
  return extension_of(extension_of(path) == ".gz" ? path.stem() : path);
}

InputFile::InputFile(const std::filesystem::path& path) : extension(format_extension(path)) {
  InputStream stream(path);
  name = stream.name();
  try {
    std::error_code no_size;
    if (const auto size = std::filesystem::file_size(path, no_size); !no_size) {
      reserve_large(bytes, size);
    }
    while (stream.read(bytes)) {
    }
  } catch (const std::bad_alloc&) {
    throw InputError(name + ": does not fit in memory");
  }
  compressed = stream.compressed();
}

}  // namespace goku::io
