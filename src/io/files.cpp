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

// /dev/stderr and /dev/fd/3 count as streams even if they lead to regular files. Whoever opened
// such a file still holds it, so it must not be replaced by a rename.
bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return is_standard_output(path) || path == "/dev/stderr" || path.parent_path() == "/dev/fd" ||
         fs::is_other(path, ignored);
}

// Creates a file with the owner and permissions of `model`, if `model` exists. At no moment can
// anyone read the new file who cannot read `model`.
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

thread_local OutputGroup* open_group = nullptr;

}  // namespace

struct Temporary {
  // The temporary file lies beside the destination, since a rename is atomic only within one file
  // system.
  explicit Temporary(const fs::path& output)
      : destination(destination_of(output)),
        path(destination.parent_path() / (".goku-" + std::to_string(std::random_device()()))) {
    watch_temporary(path.c_str());
  }
  Temporary(const Temporary&) = delete;
  Temporary& operator=(const Temporary&) = delete;
  ~Temporary() {
    unlink(path.c_str());
    stop_watching(path.c_str());
  }

  fs::path destination;
  fs::path path;
};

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

OutputGroup::OutputGroup() : outermost_(open_group != nullptr ? open_group : this) {
  open_group = outermost_;
}

OutputGroup::~OutputGroup() {
  if (outermost_ == this) open_group = nullptr;
  files_.clear();
  for (const fs::path& folder : new_folders_) rmdir(folder.c_str());
}

void OutputGroup::make_folder(const fs::path& folder) {
  if (fs::create_directory(folder)) outermost_->new_folders_.push_back(folder);
}

void OutputGroup::add(std::unique_ptr<Temporary> file) {
  outermost_->files_.push_back(std::move(file));
}

void OutputGroup::commit() {
  if (files_.empty()) return;
  const HeldSignals held;
  for (const auto& file : files_) {
    if (std::rename(file->path.c_str(), file->destination.c_str()) != 0) {
      throw Error(describe_errno(file->destination, "write"));
    }
  }
  files_.clear();
  new_folders_.clear();
}

OutputFile::OutputFile(fs::path path, const fs::path& model) : path_(std::move(path)) {
  check_writable(path_);
  if (is_standard_output(path_)) {
    file_.reset(fdopen(dup(STDOUT_FILENO), "wb"));
  } else if (is_stream(path_)) {
    file_.reset(std::fopen(path_.c_str(), "ab"));
  } else {
    temporary_ = std::make_unique<Temporary>(path_);
    const fs::path& destination = temporary_->destination;
    file_.reset(create_like(temporary_->path, fs::exists(destination) ? destination : model));
  }
  if (!file_) fail();
}

OutputFile::~OutputFile() = default;

OutputFile& OutputFile::open_companion(fs::path path) {
  close();
  companion_ =
      std::make_unique<OutputFile>(std::move(path), temporary_ ? temporary_->path : fs::path());
  return *companion_;
}

void OutputFile::write(std::string_view bytes) {
  if (bytes.empty()) return;
  if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size()) fail();
  if (std::fflush(file_.get()) != 0) fail();
}

void OutputFile::close() {
  if (!file_) return;
  // Otherwise a crash could leave the new name on a file whose bytes never reached the disk. Some
  // file systems cannot sync.
  if (temporary_ && fsync(fileno(file_.get())) != 0 && errno != EINVAL && errno != ENOTSUP) fail();
  if (std::fclose(file_.release()) != 0) fail();
}

void OutputFile::commit() {
  OutputGroup group;
  for (OutputFile* file = this; file != nullptr; file = file->companion_.get()) {
    file->close();
    if (file->temporary_) group.add(std::move(file->temporary_));
  }
  group.commit();
}

void OutputFile::fail() const { throw Error(describe_errno(path_, "write")); }

}  // namespace goku::io
