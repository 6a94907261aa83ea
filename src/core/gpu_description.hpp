#pragma once

#include <cstddef>
#include <string>

#include "goku/context.hpp"

namespace goku::detail {

/// A GPU and the software that drives it. Versions read as "12.6".
struct GpuDescription {
  std::string name;
  std::string compute_capability;
  std::size_t memory = 0;
  /// The newest CUDA that the driver supports.
  std::string driver;
  /// The CUDA that goku was built with.
  std::string toolkit;
};

/// The calling thread's current GPU. Throws DeviceError where there is none.
GpuDescription describe_gpu();

/// Whether there is a driver that might have a GPU. Asking does not start CUDA.
bool has_cuda_driver();

/// Throws DeviceError unless the libraries that a context with this product needs can be loaded.
void load_cuda_libraries(SparseProduct product);

}  // namespace goku::detail
