// The CUDA runtime: memory and copies.

#include <cuda_runtime_api.h>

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

}  // namespace

Backend::Backend(const ContextOptions& options)
    : direct(options.direct),
      memory(options.memory_limit, total_memory(usable_gpu())),
      progress(options.progress),
      stream_(options.stream),
      product_(options.product),
      device_(current_gpu()),
      allocator_(options.allocator ? options.allocator : std::make_shared<Pool>(device_)),
      staging_(std::make_shared<Staging>(stream_, options.threads)) {}

std::shared_ptr<void> Backend::allocate(std::size_t bytes) const {
  if (bytes == 0) return nullptr;
  return {allocator_->allocate(bytes, stream_),
          [allocator = allocator_, bytes, stream = stream_, gpu = device_](void* block) {
            // A null stream is that of the current GPU.
            const GpuScope scope(gpu);
            allocator->deallocate(block, bytes, stream);
          }};
}

void Backend::release_memory() const {
  const GpuScope scope(device_);
  staging_->release();  // It waits, and a pool gives back only what the host has seen to be freed.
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

void Backend::require_current() const {
  if (const int current = current_gpu(); current != device_) {
    throw DeviceError(text("this context belongs to GPU ", device_, ", but GPU ", current,
                           " is current; call cudaSetDevice first"));
  }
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
