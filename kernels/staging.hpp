#pragma once

// Copies between the host and a GPU go through pinned memory, so that they are queued like kernels.
// A copy of pageable memory would make the host wait, while a single thread of the driver moves the
// bytes.

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "goku/context.hpp"

namespace goku::cuda {

class Staging {
 public:
  using Receiver = std::function<void(const void*, std::size_t)>;

  /// For the current GPU.
  Staging(Stream stream, int threads);
  Staging(const Staging&) = delete;
  Staging& operator=(const Staging&) = delete;
  ~Staging();

  /// The caller may change `from` at once.
  void upload(void* to, const void* from, std::size_t bytes);
  /// The bytes arrive by the next wait(), unless `to` has expired by then.
  void download(const std::shared_ptr<void>& to, const void* from, std::size_t bytes);
  /// Waits for the bytes, and passes them to receive(bytes, count) in order, in parts that are
  /// multiples of `unit`. The GPU sends the next part while the host handles the current part.
  void read(const void* from, std::size_t bytes, std::size_t unit, const Receiver& receive);
  /// Waits for all of the stream's work.
  void wait();
  /// Frees the pinned memory. No queued copy may be using that memory.
  void release();
  [[nodiscard]] bool awaits(const std::shared_ptr<void>& to) const;

 private:
  struct Delivery {
    std::weak_ptr<void> to;
    std::size_t offset;
    const std::byte* from;
    std::size_t bytes;
  };

  std::byte* take(std::size_t bytes);
  void copy(void* to, const void* from, std::size_t bytes) const;

  Stream stream_;
  int threads_;
  int gpu_;
  /// The pinned blocks, of which only the last is in use. Outgrown blocks are kept until release(),
  /// since freeing pinned memory waits for the whole GPU.
  std::vector<std::shared_ptr<std::byte>> pinned_;
  std::size_t capacity_ = 0;
  /// Queued copies may still be using this many bytes at the start of the last pinned block.
  std::size_t used_ = 0;
  std::vector<Delivery> deliveries_;
};

}  // namespace goku::cuda
