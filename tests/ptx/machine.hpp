#pragma once

// The machine that the executor pretends to be, and what it has seen. docs/architecture.md lists
// the environment variables that set these at the start.

#include <cstdint>
#include <map>
#include <string>

#include "core/text.hpp"

namespace goku::ptx {

struct Settings {
  /// Whether to look for races and for reads of unwritten memory.
  bool checks = true;
  /// Runs blocks, warps and each warp's atomics from the last to the first.
  bool backward = false;
  /// The number of GPUs. CUB counts the GPUs only once in a process.
  int gpus = 2;
  /// As 75 for 7.5.
  int compute_capability = 75;
  /// As 12060 for CUDA 12.6, and 0 where there is no driver.
  int driver = 99000;
  /// The cudaError_t with which loading any kernel fails.
  int load_error = 0;
  /// An opcode, such as "sqrt.rn.f64", whose results are a thousandth too large.
  std::string broken;
  /// The most bytes that may be allocated at once, as if other programs held the rest.
  std::int64_t free_bytes = INT64_MAX;
  /// Counts::peak_bytes leaves out an allocation of exactly this size.
  std::size_t uncounted_bytes = 0;
};

struct Counts {
  /// Launches, memsets and calls of the maths libraries.
  std::int64_t kernels = 0;
  /// How many of `kernels` a CUDA graph queued.
  std::int64_t replayed_kernels = 0;
  std::int64_t synchronizations = 0;
  std::int64_t allocations = 0;
  std::int64_t peak_bytes = 0;
  /// What threads, copies and libraries read and wrote in global memory, as if there were no cache.
  std::int64_t bytes_moved = 0;
  /// The 32-byte sectors of global memory that each access of each warp touched, in all.
  std::int64_t sectors = 0;
  /// The most instructions that one warp ran in one launch.
  std::int64_t longest_path = 0;
  /// The waits for every stream of a GPU, which include the freeing of pinned memory.
  std::int64_t waits_for_all_streams = 0;

  std::int64_t runtime_calls = 0;
  std::int64_t library_calls = 0;
  std::int64_t copies_to_host = 0;
  std::int64_t largest_copy_to_host = 0;
};

/// The counts of one kernel, over all its launches.
struct KernelCounts {
  std::int64_t launches = 0;
  std::int64_t sectors = 0;
  /// The sectors that the same accesses would touch if each one's bytes lay together.
  std::int64_t fewest_sectors = 0;
  std::int64_t longest_path = 0;
  /// The sum of each launch's longest path, and the instructions of all warps.
  std::int64_t serial_instructions = 0;
  std::int64_t instructions = 0;
};

/// By mangled name.
std::map<std::string, KernelCounts>& kernel_counts();

Settings& settings();
Counts& counts();

/// Prints the fault with the place where it happened, and aborts.
[[noreturn]] void report_fault(const std::string& message);

/// Takes its arguments by value, since references would force the hot paths' variables into memory.
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fault(
    Parts... parts) {  // NOLINT(performance-unnecessary-value-param)
  report_fault(text(parts...));
}

/// A C++ name as people read it.
std::string demangled(const std::string& name);
/// The same without goku's namespaces and lists of parameters.
std::string brief(const std::string& mangled);

}  // namespace goku::ptx
