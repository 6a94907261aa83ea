#include "io/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <random>
#include <system_error>
#include <utility>

#include "goku/error.hpp"
#include "io/interruption.hpp"
#include "io/text/text.hpp"

namespace goku::io {
namespace {

namespace fs = std::filesystem;

std::string describe_errno(const fs::path& path, const char* action) {
  const std::string cause = std::generic_category().message(errno);
  return path.string() + ": cannot " + action + ": " + cause;
}

// /dev/stderr and /dev/fd/3 may lead to regular files, which their opener still holds.
bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return is_standard_output(path) || path == "/dev/stderr" || path.parent_path() == "/dev/fd" ||
         fs::is_other(path, ignored);
}

// A new file that nobody can read who cannot read `model`, if that exists.
std::FILE* create_like(const fs::path& path, const fs::path& model) {
  struct stat old{};
  const bool replaces = stat(model.c_str(), &old) == 0;
  const int file =
      open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaces ? 0600 : 0666);
  if (file < 0) return nullptr;
  if (replaces) {
    const bool keeps_group =
        fchown(file, old.st_uid, old.st_gid) == 0 || fchown(file, -1, old.st_gid) == 0;
    fchmod(file, old.st_mode & (keeps_group ? 0777 : 0707));
  }
  return fdopen(file, "wb");
}

}  // namespace

// weakly_canonical stops at a link whose target does not exist yet.
fs::path destination_of(const fs::path& path) {
  fs::path found = fs::weakly_canonical(fs::absolute(path));
  while (fs::is_symlink(found))
    found = fs::weakly_canonical(found.parent_path() / fs::read_symlink(found));
  return found;
}

bool is_same_file(const fs::path& a, const fs::path& b) {
  if (a.empty() || b.empty()) return false;
  std::error_code ignored;
  if (is_stream(a) || is_stream(b))
    return !fs::is_other(a, ignored) && fs::equivalent(a, b, ignored);
  return destination_of(a) == destination_of(b);
}

std::string extension_of(const fs::path& path) { return lower_case(path.extension().string()); }

bool is_standard_output(const fs::path& path) {
  return path == "-" || path == "/dev/stdout" || path == "/dev/fd/1" || path == "/proc/self/fd/1";
}

void check_writable(const fs::path& path) {
  if (is_stream(path)) return;
  if (path.empty()) throw InputError("the output's name is empty");
  if (!path.has_filename() || fs::is_directory(path)) {
    throw InputError(path.string() + ": is a folder; name a file to write");
  }
  const fs::path folder = destination_of(path).parent_path();
  if (!fs::is_directory(folder)) {
    throw InputError(path.string() + ": the folder " + folder.string() + " does not exist");
  }
  if (access(folder.c_str(), W_OK) != 0 || (fs::exists(path) && access(path.c_str(), W_OK) != 0)) {
    throw InputError(describe_errno(path, "write"));
  }
}

OutputFile::OutputFile(fs::path path, const fs::path& model) : path_(std::move(path)) {
  check_writable(path_);
  if (is_standard_output(path_)) {
    file_.reset(fdopen(dup(STDOUT_FILENO), "wb"));
  } else if (is_stream(path_)) {
    file_.reset(std::fopen(path_.c_str(), "ab"));
  } else {
    destination_ = destination_of(path_);
    // Beside the destination, since a rename is atomic only within one file system.
    temporary_ = destination_.parent_path() / (".goku-" + std::to_string(std::random_device()()));
    watch_temporary(temporary_.c_str());
    file_.reset(create_like(temporary_, fs::exists(destination_) ? destination_ : model));
    if (!file_) stop_watching(temporary_.c_str());
  }
  if (!file_) fail();
}

OutputFile::~OutputFile() {
  std::error_code ignored;
  if (temporary_.empty()) return;
  fs::remove(temporary_, ignored);
  stop_watching(temporary_.c_str());
}

OutputFile& OutputFile::open_companion(fs::path path) {
  close();
  companion_ = std::make_unique<OutputFile>(std::move(path), temporary_);
  return *companion_;
}

void OutputFile::write(std::string_view bytes) {
  if (bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) fail();
  if (std::fflush(file_.get()) != 0) fail();
}

void OutputFile::close() {
  if (file_ && std::fclose(file_.release()) != 0) fail();
}

void OutputFile::commit() {
  close();
  if (companion_) companion_->commit();
  if (temporary_.empty()) return;
  if (std::rename(temporary_.c_str(), destination_.c_str()) != 0) fail();
  stop_watching(temporary_.c_str());
  temporary_.clear();
}

void OutputFile::fail() const { throw Error(describe_errno(path_, "write")); }

}  // namespace goku::io
