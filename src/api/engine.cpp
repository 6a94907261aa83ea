#include "api/engine.hpp"

#include <utility>

#include "core/gpu_description.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "goku/error.hpp"

namespace goku::detail {
namespace {

/// Starting CUDA takes 0.55 to 0.7 s on a GH200, by apxchol's benchmarks, and loading cuSOLVER up
/// to 0.3 s.
constexpr double kSecondsToStartCuda = 1;

/// A stream or an allocator asks for a GPU as plainly as Device::cuda does.
Device device_asked_for(const ContextOptions& options) {
  const bool implied = options.stream != nullptr || options.allocator;
  return options.device == Device::automatic && implied ? Device::cuda : options.device;
}

Processor make_first_processor(const ContextOptions& options) {
  if (options.threads < 0 || options.threads > kMaxThreads) {
    throw InputError(text("threads must be from 0 to ", kMaxThreads, ", not ", options.threads));
  }
  switch (device_asked_for(options)) {
    case Device::reference:
      return make_reference_processor();
    case Device::cuda:
      return make_cuda_processor(options);
    default:
      return make_cpu_processor(options);
  }
}

}  // namespace

Engine::Engine(const ContextOptions& options) : first_(make_first_processor(options)) {
  if (device_asked_for(options) == Device::automatic) automatic_ = options;
  host_options_.threads = options.threads;
  host_options_.progress = options.progress;
}

Engine::Engine(Processor processor) : first_(std::move(processor)) {}

Processor* Engine::start_gpu() {
  if (automatic_ && !gpu_ && why_no_gpu_.empty()) {
    try {
      Processor gpu = make_cuda_processor(*automatic_);
      load_cuda_libraries(automatic_->product);
      gpu_ = std::move(gpu);
    } catch (const DeviceError& error) {
      why_no_gpu_ = error.what();
    }
  }
  return gpu_ ? &*gpu_ : nullptr;
}

Device Engine::device() { return start_gpu() != nullptr ? Device::cuda : first_.device; }

Processor& Engine::choose(Processor& processor) {
  if (processor.solves != nullptr) *processor.solves = {};
  last_device_ = processor.device;
  last_log_ = processor.solves;
  return processor;
}

SolverReport Engine::solver_report() const {
  return last_log_ != nullptr ? last_log_->report() : SolverReport{SolverPath::dense};
}

// The choice ignores whether CUDA has started already. Otherwise a result would depend on earlier
// calls.
Calls<Memory::host>& Engine::host_calls(double cpu_seconds) {
  Processor* gpu = cpu_seconds > kSecondsToStartCuda || !goes_by_size_ ? start_gpu() : nullptr;
  return *choose(gpu != nullptr ? *gpu : first_).host_calls;
}

bool Engine::might_leave_cpu(double cpu_seconds) const {
  return automatic_ && goes_by_size_ && why_no_gpu_.empty() && cpu_seconds > kSecondsToStartCuda &&
         has_cuda_driver();
}

Calls<Memory::host>& Engine::cpu_calls() { return *choose(first_).host_calls; }

Calls<Memory::device>& Engine::device_calls() {
  Processor& processor = start_gpu() != nullptr ? *gpu_ : first_;
  if (!processor.device_calls) {
    throw DeviceError(text("device arrays need a cuda context, and this one is ",
                           name(first_.device), automatic_ ? ": " : "", why_no_gpu_));
  }
  return *choose(processor).device_calls;
}

void Engine::join(const std::shared_ptr<Ranks>& ranks) {
  goes_by_size_ = false;
  first_.host_calls->join(ranks);
  if (start_gpu() != nullptr) gpu_->host_calls->join(ranks);
}

void Engine::release_memory(bool unpins) {
  first_.host_calls->release_memory(unpins);
  if (gpu_) gpu_->host_calls->release_memory(unpins);
}

bool Engine::is_current() const { return (gpu_ ? *gpu_ : first_).host_calls->is_current(); }

}  // namespace goku::detail
