#pragma once

#include <array>
#include <cstddef>
#include <string>

#include "tests/ptx/kernel.hpp"
#include "tests/ptx/memory.hpp"

namespace goku::ptx {

struct Launch {
  std::array<unsigned, 3> grid;
  std::array<unsigned, 3> block;
  std::size_t dynamic_shared_bytes;
  /// A pointer to each of the kernel's arguments.
  void** arguments;
};

/// Runs the blocks one after another, and each a warp at a time.
void run(const Kernel& kernel, const Launch& launch);

// These functions refer to the launch that is running.
KernelCounts& running_counts();
Region& shared_memory();
bool runs_backward();
bool may_read_unwritten(Address address);
/// Empty between launches.
std::string describe_running_instruction();

}  // namespace goku::ptx
