#pragma once

// The kernels that nvcc's objects register when a program starts.

#include <string>
#include <vector>

#include "tests/ptx/kernel.hpp"

namespace goku::ptx {

/// What stands behind the host's pointer to a kernel.
struct Entry {
  /// Null if its object has no PTX.
  const Kernel* kernel = nullptr;
  /// As 75 for sm_75.
  int target = 0;
};

/// On first use it decodes the kernel, and appends its name to the file GOKU_PTX_COVERAGE.
Entry load_kernel(const void* host_function);

/// The mangled names of this program's kernels.
std::vector<std::string> registered_kernels();

}  // namespace goku::ptx
