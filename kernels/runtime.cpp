// The CUDA runtime: memory and copies.

#include <cuda_runtime_api.h>
#include <nvtx3/nvToolsExt.h>

#include <cstdint>
#include <limits>

#include "core/text.hpp"
#include "goku/error.hpp"
#include "kernels/backend.hpp"
#include "kernels/check.hpp"
#include "kernels/gpu.hpp"
#include "kernels/staging.hpp"

namespace goku::cuda {
namespace {

/// A stream-ordered pool that keeps what is freed, so that a second call allocates nothing.
class Pool final : public DeviceAllocator {
 public:
  explicit Pool(int device) {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location.type = cudaMemLocationTypeDevice;
    properties.location.id = device;
    check(cudaMemPoolCreate(&pool_, &properties), "creating a memory pool");
    std::uint64_t keep = std::numeric_limits<std::uint64_t>::max();
    check(cudaMemPoolSetAttribute(pool_, cudaMemPoolAttrReleaseThreshold, &keep),
          "configuring the memory pool");
  }
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool() override { cudaMemPoolDestroy(pool_); }

  void* allocate(std::size_t bytes, Stream stream) override {
    void* memory = nullptr;
    const cudaError_t status = cudaMallocFromPoolAsync(&memory, bytes, pool_, stream);
    if (status != cudaSuccess) {
      check(status, text("allocating ", bytes,
                         " bytes (a graph takes up to 200 bytes an edge and 1,400 a node)")
                        .c_str());
    }
    return memory;
  }

  void deallocate(void* memory, std::size_t, Stream stream) noexcept override {
    cudaFreeAsync(memory, stream);
  }

  void trim() { check(cudaMemPoolTrimTo(pool_, 0), "trimming the memory pool"); }

 private:
  cudaMemPool_t pool_ = nullptr;
};

double total_memory(int device) {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device), "GPU query");
  return static_cast<double>(properties.totalGlobalMem);
}

/// Throws if `stream` is being captured into a CUDA graph. goku reads sizes and flags back during a
/// call, and such a stream cannot be waited for. The query itself leaves the capture valid.
Stream refuse_capture(Stream stream) {
  cudaStreamCaptureStatus capture = cudaStreamCaptureStatusNone;
  const cudaError_t status = cudaStreamIsCapturing(stream, &capture);
  // The legacy default stream waits for every blocking stream, and gives this error if one of those
  // is being captured.
  if (status == cudaErrorStreamCaptureImplicit || capture != cudaStreamCaptureStatusNone) {
    cudaGetLastError();
    throw DeviceError(
        "goku waits for its stream during a call, and so cannot be captured into a CUDA graph; "
        "call it before cudaStreamBeginCapture or after cudaStreamEndCapture");
  }
  check(status, "examining the stream");
  return stream;
}

}  // namespace

Backend::Backend(const ContextOptions& options)
    : direct(options.direct),
      memory(options.memory_limit, total_memory(usable_gpu())),
      progress(options.progress,
               {[](const char* step) { nvtxRangePushA(step); }, [] { nvtxRangePop(); }}),
      options_(options),
      stream_(refuse_capture(options.stream)),
      product_(options.product),
      device_(current_gpu()),
      allocator_(options.allocator ? options.allocator : std::make_shared<Pool>(device_)),
      staging_(std::make_shared<Staging>(stream_, options.threads)) {}

std::shared_ptr<void> Backend::allocate(std::size_t bytes) const {
  if (bytes == 0) return nullptr;
  void* address = nullptr;
  try {
    address = allocator_->allocate(bytes, stream_);
  } catch (...) {
    ran_out = true;
    throw;
  }
  return {address, [allocator = allocator_, bytes, stream = stream_, gpu = device_](void* block) {
            // A null stream means the current GPU's default stream, so the block's own GPU must be
            // current.
            const GpuScope scope(gpu);
            allocator->deallocate(block, bytes, stream);
          }};
}

ContextOptions Backend::host_options() const {
  return {.device = Device::cpu,
          .threads = options_.threads,
          .progress = options_.progress,
          .direct = direct};
}

void Backend::release_memory(bool unpins) {
  const GpuScope scope(device_);
  segment_sums = block_sums = cub_storage = {};
  // A pool releases only the memory whose queued frees the host has waited for.
  synchronize();
  if (unpins) staging_->release();
  if (auto* pool = dynamic_cast<Pool*>(allocator_.get())) pool->trim();
}

void Backend::copy_to_host(void* to, const void* from, std::size_t bytes) const {
  const std::shared_ptr<void> borrowed(to, [](void*) {});
  start_copy_to_host(borrowed, from, bytes);
  finish_copy(borrowed);
}

void Backend::start_copy_to_host(const std::shared_ptr<void>& to, const void* from,
                                 std::size_t bytes) const {
  staging_->download(to, from, bytes);
}

void Backend::finish_copy(const std::shared_ptr<void>& to) const {
  if (staging_->awaits(to)) synchronize();
}

void Backend::read_in_parts(const void* from, std::size_t bytes, std::size_t unit,
                            const std::function<void(const void*, std::size_t)>& receive) const {
  if (bytes > 0) staging_->read(from, bytes, unit, receive);
}

void Backend::copy_from_host(void* to, const void* from, std::size_t bytes) const {
  staging_->upload(to, from, bytes);
}

void Backend::synchronize() const { staging_->wait(); }

unsigned* Backend::arrivals() {
  if (!arrivals_) {
    const auto count = allocate(sizeof(unsigned));
    check(cudaMemsetAsync(count.get(), 0, sizeof(unsigned), stream_), "clearing a count");
    arrivals_ = count;
  }
  return static_cast<unsigned*>(arrivals_.get());
}

bool Backend::is_current() const { return current_gpu() == device_; }

void Backend::require_usable() const {
  if (const int current = current_gpu(); current != device_) {
    throw DeviceError(text("this context belongs to GPU ", device_, ", but GPU ", current,
                           " is current; call cudaSetDevice first"));
  }
  refuse_capture(stream_);
}

void Backend::require_on_device(const void* array, const char* name) const {
  cudaPointerAttributes attributes{};
  check(cudaPointerGetAttributes(&attributes, array), "examining a pointer");
  const bool elsewhere = attributes.type == cudaMemoryTypeDevice && attributes.device != device_;
  if (attributes.type == cudaMemoryTypeUnregistered || elsewhere) {
    throw InputError(text("`", name, "` of a device view is not in the memory of GPU ", device_));
  }
}

}  // namespace goku::cuda
