#pragma once

#include <memory>
#include <optional>
#include <string>

#include "api/calls.hpp"

namespace goku::detail {

/// The implementation of a Context. It holds the device that was asked for. An automatic context
/// holds the CPU, and a GPU that is started when a call is large enough to repay that.
class Engine {
 public:
  explicit Engine(const ContextOptions& options);
  explicit Engine(Processor processor);

  /// Whether each call chooses its device.
  [[nodiscard]] bool is_automatic() const { return automatic_.has_value(); }
  /// The device for the largest calls.
  [[nodiscard]] Device device();
  [[nodiscard]] Device last_device() const { return last_device_; }
  /// What the solvers have done since a device was last chosen for a call.
  [[nodiscard]] SolverReport solver_report() const;

  /// The calls for work on host arrays that would take one CPU core this long.
  Calls<Memory::host>& host_calls(double cpu_seconds);
  /// The calls for work on host arrays that only the CPU can do.
  Calls<Memory::host>& cpu_calls();
  /// Whether work of this length is large enough for host_calls() to choose a GPU, and a GPU may
  /// exist. It does not start CUDA.
  [[nodiscard]] bool might_leave_cpu(double cpu_seconds) const;
  /// The options of a CPU context with this context's threads and progress callback, for the parts
  /// of a call that a GPU cannot do.
  [[nodiscard]] const ContextOptions& host_options() const { return host_options_; }
  /// Throws DeviceError unless there is a GPU.
  Calls<Memory::device>& device_calls();

  /// Ranks must agree on each call's device, though their graphs may differ. So from now on an
  /// automatic context takes its GPU at any size.
  void join(const std::shared_ptr<Ranks>& ranks);
  void release_memory(bool unpins);
  [[nodiscard]] bool is_current() const;

 private:
  /// The GPU's processor, or null with the reason in `why_no_gpu_`. Starting is tried only once.
  Processor* start_gpu();
  /// Starts a call on this processor.
  Processor& choose(Processor& processor);

  Processor first_;
  Device last_device_ = first_.device;
  const SolverLog* last_log_ = nullptr;
  ContextOptions host_options_ = {.device = Device::cpu};
  std::optional<ContextOptions> automatic_;
  std::optional<Processor> gpu_;
  std::string why_no_gpu_;
  bool goes_by_size_ = true;
};

}  // namespace goku::detail
