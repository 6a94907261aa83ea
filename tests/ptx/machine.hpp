#pragma once

// The machine that the executor pretends to be, and what it has seen. docs/architecture.md lists
// the environment variables that set these at the start.

#include <cstdint>
#include <string>

#include "core/text.hpp"

namespace goku::ptx {

struct Settings {
  /// Whether to look for races and for reads of unwritten memory.
  bool checks = true;
  /// Runs blocks, warps and each warp's atomics from the last to the first.
  bool backward = false;
  /// CUB counts them only once in a process.
  int gpus = 2;
  /// As 75 for 7.5.
  int compute_capability = 75;
  /// As 12060 for CUDA 12.6, and 0 where there is no driver.
  int driver = 99000;
  /// The cudaError_t with which loading any kernel fails.
  int load_error = 0;
  /// An opcode, such as "sqrt.rn.f64", whose results are a thousandth too large.
  std::string broken;
};

struct Counts {
  /// Launches, memsets and calls of the maths libraries.
  std::int64_t kernels = 0;
  /// Those of them that a CUDA graph queued.
  std::int64_t replayed_kernels = 0;
  std::int64_t synchronizations = 0;
  std::int64_t allocations = 0;
  std::int64_t peak_bytes = 0;
  /// What threads, copies and libraries read and wrote in global memory, as if there were no cache.
  std::int64_t bytes_moved = 0;

  std::int64_t runtime_calls = 0;
  std::int64_t library_calls = 0;
  std::int64_t copies_to_host = 0;
  std::int64_t largest_copy_to_host = 0;
};

Settings& settings();
Counts& counts();

/// Prints the fault with the place where it happened, and aborts.
[[noreturn]] void report_fault(const std::string& message);

/// By value, since references would keep the hot paths' variables in memory.
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fault(
    Parts... parts) {  // NOLINT(performance-unnecessary-value-param)
  report_fault(text(parts...));
}

/// A C++ name as people read it.
std::string demangled(const std::string& name);

}  // namespace goku::ptx
