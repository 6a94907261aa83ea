#pragma once

#include <string>
#include <vector>

/// Declares the member `name`, pointing to that function of the member `library`.
// NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is declared here.
#define GOKU_IMPORT(name) decltype(&::name) name = library.find<decltype(&::name)>(#name)

namespace goku::cuda {

/// One of NVIDIA's libraries, loaded at run time, so that goku starts where there is none.
/// It stays loaded: these libraries do not survive being unloaded.
class SharedLibrary {
 public:
  /// `others` are the library's file names in other versions of CUDA. They are tried only if the
  /// process already uses such a version. Throws DeviceError if no file loads.
  explicit SharedLibrary(const std::string& file, const std::vector<std::string>& others = {});

  template <class Function>
  Function find(const char* name) const {
    return reinterpret_cast<Function>(symbol(name));
  }

 private:
  void* symbol(const char* name) const;

  void* handle_ = nullptr;
};

}  // namespace goku::cuda
