#pragma once

// Finding a GPU that can run this build, and working on one that is not current.

#include <memory>

namespace goku::cuda {

int current_gpu();

/// The current GPU, once a kernel has loaded on it. Otherwise throws DeviceError, with the cure.
int usable_gpu();

/// The host's pointer to a kernel that does nothing. All are compiled for the same GPUs.
const void* empty_kernel();

/// Makes a GPU current while it lives. It cannot throw, since destructors need it.
class GpuScope {
 public:
  explicit GpuScope(int gpu) noexcept;
  GpuScope(const GpuScope&) = delete;
  GpuScope& operator=(const GpuScope&) = delete;
  ~GpuScope();

 private:
  /// −1 if there is no need to go back.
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
