#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/pair.h>

#include <bit>
#include <cstdint>
#include <map>
#include <mutex>
#include <utility>

#include "goku/context.hpp"

namespace goku::python {

namespace nb = nanobind;

/// Device memory from PyTorch's or CuPy's pool, for one stream. A call allocates thousands of small
/// blocks, and each request to that pool would wait for the GIL. So small blocks are kept and
/// reused here until release().
class Pool final : public DeviceAllocator {
 public:
  /// `allocate(bytes)` gives an address, and an object that owns the memory there.
  explicit Pool(nb::callable allocate) : allocate_(std::move(allocate)) {}

  void* allocate(std::size_t bytes, Stream) override {
    if (bytes <= kMostKept) {
      bytes = size_class(bytes);
      const std::scoped_lock lock(mutex_);
      if (auto kept = kept_.extract(bytes)) return kept.mapped();
    }
    const nb::gil_scoped_acquire acquired;
    auto [address, owner] = nb::cast<std::pair<std::uintptr_t, nb::object>>(allocate_(bytes));
    // NOLINTNEXTLINE(performance-no-int-to-ptr): Python libraries give an address as a number.
    return owners_.emplace(reinterpret_cast<void*>(address), std::move(owner)).first->first;
  }

  void deallocate(void* memory, std::size_t bytes, Stream) noexcept override {
    if (bytes <= kMostKept) {
      const std::scoped_lock lock(mutex_);
      kept_.emplace(size_class(bytes), memory);
    } else {
      const nb::gil_scoped_acquire acquired;
      give_back(memory);
    }
  }

  /// Gives back the blocks that are not in use. It needs the GIL.
  void release() {
    std::multimap<std::size_t, void*> idle;
    {
      const std::scoped_lock lock(mutex_);
      idle.swap(kept_);
    }
    for (const auto& [bytes, memory] : idle) give_back(memory);
  }

 private:
  static constexpr std::size_t kMostKept = std::size_t{1} << 20;

  /// Rounds up to a power of two of at least 512 bytes, since PyTorch and CuPy round up to 512
  /// bytes anyway.
  static std::size_t size_class(std::size_t bytes) { return std::bit_ceil((bytes + 511) & ~511UL); }

  /// The block's owner is destroyed only after it has left the map, since its destructor may run
  /// Python code.
  void give_back(void* memory) { [[maybe_unused]] const auto owner = owners_.extract(memory); }

  nb::callable allocate_;
  /// The GIL guards this.
  std::map<void*, nb::object> owners_;
  std::mutex mutex_;
  std::multimap<std::size_t, void*> kept_;
};

}  // namespace goku::python
