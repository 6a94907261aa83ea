#pragma once

// Finding a GPU that can run this build, and working on one that is not current.

#include <memory>

namespace goku::cuda {

int current_gpu();

/// Returns the current GPU after checking that a kernel loads on it. Otherwise throws DeviceError,
/// which says what to do.
int usable_gpu();

/// The host's pointer to a kernel that does nothing. All kernels are compiled for the same GPUs, so
/// if this kernel loads, the others do too.
const void* empty_kernel();

/// Makes a GPU current for the lifetime of this object. It cannot throw, since destructors use it.
class GpuScope {
 public:
  explicit GpuScope(int gpu) noexcept;
  GpuScope(const GpuScope&) = delete;
  GpuScope& operator=(const GpuScope&) = delete;
  ~GpuScope();

 private:
  /// The GPU to make current again at the end, or −1 if the current GPU was not changed.
  int previous_ = -1;
};

/// Owns a library's handle, and destroys it on the GPU that is current now.
template <class T, class Destroy>
std::shared_ptr<T> own_on_current_gpu(T* handle, Destroy destroy) {
  return {handle, [destroy, gpu = current_gpu()](T* owned) {
            const GpuScope scope(gpu);
            destroy(owned);
          }};
}

}  // namespace goku::cuda
