#include "kernels/shared_library.hpp"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <glob.h>
#include <link.h>

#include <cstdlib>
#include <filesystem>

#include "core/text.hpp"
#include "goku/error.hpp"

namespace goku::cuda {
namespace {

void* find_loaded(const std::string& file) { return dlopen(file.c_str(), RTLD_NOW | RTLD_NOLOAD); }

std::filesystem::path path_of(void* handle) {
  link_map* library = nullptr;
  dlinfo(handle, RTLD_DI_LINKMAP, static_cast<void*>(&library));
  return library->l_name;
}

/// The folder in which pip installs a library. CUDA 13's libraries share one folder. NCCL and each
/// library of CUDA 12 have their own.
std::string pip_folder(const std::string& name) {
  return text("/nvidia/", CUDART_VERSION >= 13000 && name != "nccl" ? "cu13" : name, "/lib");
}

/// If the process has already loaded some CUDA libraries, such as PyTorch's, the folders in which
/// that installation keeps the library `name`.
std::vector<std::string> folders_in_use(const std::string& name) {
  for (const char* file : {"libcusparse.so.12", "libcudart.so.13", "libcudart.so.12"}) {
    if (void* handle = find_loaded(file)) {
      const std::string folder = path_of(handle).parent_path();
      if (folder.ends_with("/cu13/lib")) return {folder};
      return {folder, text(folder, "/../../../nvidia/", name, "/lib")};
    }
  }
  return {};
}

/// First the folder of pip's library beside goku's Python package, since PyTorch may load that copy
/// later, and then the toolkit that built goku. Both come before the system's own library, which
/// may be older than either.
std::vector<std::string> own_folders(const std::string& name) {
  Dl_info self{};
  dladdr(reinterpret_cast<void*>(&own_folders), &self);
  const std::filesystem::path object = self.dli_fname;
  if (object.extension() != ".so") return {GOKU_CUDA_LIBRARY_DIR};
  // CUDA 12's wheels are used only if they have cuSOLVER 11.7 or later.
  const char* if_new_enough = CUDART_VERSION >= 13000 ? "" : "/nvidia_cusolver_cu12-11.[7-9].*/..";
  return {text(object.parent_path().string(), "/..", if_new_enough, pip_folder(name)),
          GOKU_CUDA_LIBRARY_DIR};
}

std::vector<std::string> usual_folders(const std::string& name) {
  std::vector<std::string> folders;
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH", "VIRTUAL_ENV", "CONDA_PREFIX"}) {
    const char* root = std::getenv(variable);
    if (root == nullptr || *root != '/') continue;
    folders.insert(folders.end(), {text(root, "/lib64"), text(root, "/lib"),
                                   text(root, "/lib/python*/site-packages", pip_folder(name))});
  }
  folders.push_back(text("/usr/local/cuda-", CUDART_VERSION / 1000, "*/lib64"));
  folders.emplace_back("/usr/local/cuda/lib64");
  return folders;
}

/// Loads `file` from the first of `folders` that works. The folders are glob patterns. `failure`
/// keeps the first reason why a file that exists did not load.
void* load_from(const std::vector<std::string>& folders, const std::string& file,
                std::string& failure) {
  void* handle = nullptr;
  for (auto folder = folders.begin(); folder != folders.end() && handle == nullptr; ++folder) {
    glob_t found{};
    glob(text(*folder, '/', file).c_str(), 0, nullptr, &found);
    for (std::size_t i = 0; i < found.gl_pathc && handle == nullptr; ++i) {
      handle = dlopen(found.gl_pathv[i], RTLD_NOW | RTLD_LOCAL);
      if (handle == nullptr && failure.empty()) failure = dlerror();
    }
    globfree(&found);
  }
  return handle;
}

}  // namespace

// Libraries of two CUDA versions must not mix, as they call each other and share some file names.
SharedLibrary::SharedLibrary(const std::string& file, const std::vector<std::string>& others) {
  std::vector<std::string> any_version{file};
  any_version.insert(any_version.end(), others.begin(), others.end());
  const std::string name = file.substr(3, file.find('.') - 3);
  std::string failure;
  for (const std::string& version : any_version) {
    if (handle_ == nullptr) handle_ = find_loaded(version);
  }
  for (const std::string& version : any_version) {
    if (handle_ == nullptr) handle_ = load_from(folders_in_use(name), version, failure);
  }
  if (handle_ == nullptr) handle_ = load_from(own_folders(name), file, failure);
  if (handle_ == nullptr) handle_ = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (handle_ != nullptr) return;
  const std::string not_found = dlerror();
  handle_ = load_from(usual_folders(name), file, failure);
  if (handle_ != nullptr) return;
  throw DeviceError(text("cannot load ", file, " (", failure.empty() ? not_found : failure,
                         "); install the libraries of CUDA ", CUDART_VERSION / 1000,
                         ", from a toolkit or with pip, or name their folder in LD_LIBRARY_PATH"));
}

void* SharedLibrary::symbol(const char* name) const {
  if (void* found = dlsym(handle_, name)) return found;
  throw DeviceError(text(path_of(handle_).string(), " has no function ", name,
                         "; use the libraries, or a PyTorch, of CUDA 12.6 Update 2 or later"));
}

}  // namespace goku::cuda
