#pragma once

// What the stand-ins for CUDA's libraries need of the executor.

#include <algorithm>
#include <mutex>

#include "tests/ptx/memory.hpp"

namespace goku::ptx {

/// Calls from several host threads take turns.
std::unique_lock<std::recursive_mutex> lock_machine();

/// A library's handle, which works only while the GPU that made it is current.
struct Handle {
  int gpu = current_gpu();
  CUstream_st* stream = nullptr;

  void require_current(const char* call) const {
    if (gpu == current_gpu()) return;
    fault(call, " has a handle of GPU ", gpu, ", but GPU ", current_gpu(), " is current");
  }
};

/// A library's call that works on the handle's stream.
class LibraryCall {
 public:
  LibraryCall(const char* name, const Handle& handle) : name_(name) {
    handle.require_current(name);
    start_work(handle.stream);
    ++counts().kernels;
    ++counts().library_calls;
  }

  template <class T>
  const T* read(const void* array, std::size_t count) const {
    return reinterpret_cast<const T*>(read_device(array, count * sizeof(T)));
  }
  template <class T>
  T* write(void* array, std::size_t count) const {
    return reinterpret_cast<T*>(write_device(array, count * sizeof(T)));
  }

  /// Overwrites a workspace with garbage. `given` is the size that the caller says it has.
  void use_workspace(void* memory, std::size_t given, std::size_t needed) const {
    if (given < needed) fault(name_, " has a short workspace: ", given, " bytes of ", needed);
    std::fill_n(write_device(memory, needed), needed, std::byte{0xFF});
  }

 private:
  std::unique_lock<std::recursive_mutex> lock_ = lock_machine();
  const char* name_;
};

}  // namespace goku::ptx
