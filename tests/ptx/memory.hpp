#pragma once

// Device memory. An address names an allocation and an offset in it, and is never used again, so an
// overrun or a stale pointer cannot reach another allocation. The host has no page at any device
// address.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <vector>

#include "tests/ptx/machine.hpp"
#include "tests/ptx/races.hpp"
#include "tests/ptx/streams.hpp"

namespace goku::ptx {

using Address = std::uint64_t;

// The other spaces have windows below 2³², as PTX keeps their addresses in 32 bits.
inline constexpr Address kWindow = Address{1} << 24;
inline constexpr Address kSharedWindow = 2 * kWindow;
inline constexpr Address kLocalWindow = 4 * kWindow;
inline constexpr Address kParameterWindow = 6 * kWindow;

inline constexpr std::int64_t kCapacity = std::int64_t{16} << 30;

constexpr bool is_global(Address address) { return address >> 61 == 2; }

enum class Use { read, write };

/// An allocation, or a block's shared memory.
class Region {
 public:
  Region(Address first, std::size_t bytes);

  /// Where these bytes are in host memory. Checks their bounds, and the order of streams.
  std::byte* locate(Address address, std::size_t bytes, Use use) {
    const std::size_t offset = address - start;
    if (offset > size || bytes > size - offset) refuse_bounds(address, bytes);
    if (!is_shared() && (use == Use::write ? written_by_ : used_by_).number != work.number) {
      order_after_other_streams(use);
    }
    return contents_.get() + offset;
  }

  /// Checks one thread's access for races. Returns whether any of the bytes had been written.
  bool record(Address address, std::size_t bytes, Use use, Access access);
  /// Records that a copy or a library has written these bytes.
  void record_filled(Address address, std::size_t bytes);
  void release();

  [[nodiscard]] bool is_released() const { return contents_ == nullptr; }

  const Address start;
  const std::size_t size;
  const int gpu;
  /// This allocation's part of Counts::sectors.
  std::int64_t sectors = 0;

 private:
  [[nodiscard]] bool is_shared() const { return start == kSharedWindow; }
  [[noreturn]] void refuse_bounds(Address address, std::size_t bytes) const;
  void order_after_other_streams(Use use);
  void refine_histories(int grain_bits);

  std::unique_ptr<std::byte[]> contents_;
  Work written_by_ = work;
  Work used_by_ = work;
  /// A History for every 2^grain_bits_ bytes. That is the size of the smallest access so far.
  std::vector<History> histories_;
  int grain_bits_ = 4;
  /// Whether every byte has been written, whatever the histories say.
  bool filled_ = false;
};

/// Null if the GPU is full.
void* allocate(std::size_t bytes);
void deallocate(void* pointer);
/// The bytes that are allocated now.
std::int64_t allocated_bytes();

/// The live allocation that an address is in or near. Anything else is a fault.
Region& find_region(Address address);
bool is_allocated(const void* pointer);

// For copies and libraries, within the work that is running. They count the bytes as moved.
const std::byte* read_device(const void* pointer, std::size_t bytes);
std::byte* write_device(void* pointer, std::size_t bytes);

}  // namespace goku::ptx
