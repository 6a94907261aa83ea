#include "kernels/staging.hpp"

#include <omp.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "kernels/check.hpp"
#include "kernels/gpu.hpp"

namespace goku::cuda {
namespace {

/// The host fills one chunk while the GPU fetches the previous chunk.
constexpr std::size_t kChunk = std::size_t{4} << 20;
/// Pinning memory takes about as long as copying it ten times, so the large capacity is pinned only
/// for large arrays.
constexpr std::size_t kSmallCapacity = std::size_t{1} << 20;
constexpr std::size_t kLargeCapacity = 8 * kChunk;
/// About as many threads as it takes to keep up with PCIe.
constexpr int kCopyingThreads = 4;

}  // namespace

Staging::Staging(Stream stream, int threads)
    : stream_(stream),
      threads_(std::min(kCopyingThreads, threads > 0 ? threads : omp_get_max_threads())),
      gpu_(current_gpu()) {}

Staging::~Staging() {
  const GpuScope scope(gpu_);
  if (used_ > 0) cudaStreamSynchronize(stream_);
}

void Staging::upload(void* to, const void* from, std::size_t bytes) {
  for (std::size_t done = 0; done < bytes; done += kChunk) {
    const std::size_t size = std::min(kChunk, bytes - done);
    std::byte* room = take(size);
    copy(room, static_cast<const std::byte*>(from) + done, size);
    check(cudaMemcpyAsync(static_cast<std::byte*>(to) + done, room, size, cudaMemcpyHostToDevice,
                          stream_),
          "a copy to the GPU");
  }
}

void Staging::download(const std::shared_ptr<void>& to, const void* from, std::size_t bytes) {
  for (std::size_t done = 0; done < bytes; done += kChunk) {
    const std::size_t size = std::min(kChunk, bytes - done);
    std::byte* room = take(size);
    check(cudaMemcpyAsync(room, static_cast<const std::byte*>(from) + done, size,
                          cudaMemcpyDeviceToHost, stream_),
          "a copy to the host");
    deliveries_.push_back({to, done, room, size});
  }
}

void Staging::read(const void* from, std::size_t bytes, std::size_t unit, const Receiver& receive) {
  // A long array goes through the two halves of the pinned memory in turn.
  const std::size_t part = std::min(bytes, kLargeCapacity / 2 / unit * unit);
  std::byte* const room = take(part < bytes ? kLargeCapacity : bytes);
  const auto place = [&](std::size_t done) {
    return room + done / part % 2 * (kLargeCapacity / 2);
  };
  const auto send = [&](std::size_t done) {
    check(cudaMemcpyAsync(place(done), static_cast<const std::byte*>(from) + done,
                          std::min(part, bytes - done), cudaMemcpyDeviceToHost, stream_),
          "a copy to the host");
  };
  send(0);
  for (std::size_t done = 0; done < bytes; done += part) {
    wait();
    if (done + part < bytes) {
      // Marks all the pinned memory as in use, so that even after an exception nothing reuses it
      // before the queued copy ends.
      used_ = capacity_;
      send(done + part);
    }
    receive(place(done), std::min(part, bytes - done));
  }
}

void Staging::wait() {
  check(cudaStreamSynchronize(stream_), "queued work");
  for (const Delivery& delivery : std::exchange(deliveries_, {})) {
    if (const auto to = delivery.to.lock()) {
      copy(static_cast<std::byte*>(to.get()) + delivery.offset, delivery.from, delivery.bytes);
    }
  }
  used_ = 0;
}

void Staging::release() {
  pinned_.clear();
  capacity_ = 0;
}

bool Staging::awaits(const std::shared_ptr<void>& to) const {
  return std::ranges::any_of(deliveries_, [&](const Delivery& own) { return own.to.lock() == to; });
}

std::byte* Staging::take(std::size_t bytes) {
  bytes = (bytes + 63) / 64 * 64;
  if (used_ > 0 && used_ + bytes > capacity_) wait();
  if (bytes > capacity_) {
    const std::size_t capacity = bytes > kSmallCapacity ? kLargeCapacity : kSmallCapacity;
    void* memory = nullptr;
    check(cudaHostAlloc(&memory, capacity, cudaHostAllocDefault), "pinning host memory");
    pinned_.push_back(own_on_current_gpu(static_cast<std::byte*>(memory), cudaFreeHost));
    capacity_ = capacity;
  }
  return pinned_.back().get() + std::exchange(used_, used_ + bytes);
}

void Staging::copy(void* to, const void* from, std::size_t bytes) const {
  const int parts = bytes < kSmallCapacity ? 1 : threads_;
#pragma omp parallel for num_threads(parts) if (parts > 1)
  for (int part = 0; part < parts; ++part) {
    const std::size_t begin = bytes * part / parts;
    std::memcpy(static_cast<std::byte*>(to) + begin, static_cast<const std::byte*>(from) + begin,
                bytes * (part + 1) / parts - begin);
  }
}

}  // namespace goku::cuda
