#include "tests/ptx/memory.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <deque>

namespace goku::ptx {
namespace {

constexpr int kOffsetBits = 36;
/// An allocation starts in the middle of its range of addresses, so that an access just before it
/// is still reported for that allocation.
constexpr Address kMiddle = Address{1} << (kOffsetBits - 1);
constexpr Address kFirstGlobal = Address{2} << 61;

// NOLINTNEXTLINE(bugprone-throwing-static-initialization)
std::deque<Region>& regions = *new std::deque<Region>;
std::int64_t in_use = 0;
std::int64_t uncounted_in_use = 0;

Region* region_at(Address address) {
  const std::size_t index = (address - kFirstGlobal) >> kOffsetBits;
  return is_global(address) && index < regions.size() ? &regions[index] : nullptr;
}

}  // namespace

Region::Region(Address first, std::size_t bytes)
    : start(first), size(bytes), gpu(work.stream->gpu), contents_(new std::byte[bytes]) {
  // Unwritten memory reads as NaN, or as −1.
  std::memset(contents_.get(), 0xFF, bytes);
}

void Region::refuse_bounds(Address address, std::size_t bytes) const {
  fault("out of bounds: ", bytes, " bytes at offset ", std::int64_t(address - start), " of ", size,
        " bytes of ", is_shared() ? "shared" : "global", " memory");
}

void Region::order_after_other_streams(Use use) {
  if (work.stream->gpu != gpu) {
    fault("memory of GPU ", gpu, " is used or freed on a stream of GPU ", work.stream->gpu);
  }
  if (!precedes_work(written_by_) || (use == Use::write && !precedes_work(used_by_))) {
    fault("race between streams: nothing orders two uses of an allocation of ", size, " bytes");
  }
  used_by_ = work;
  if (use == Use::write) written_by_ = work;
}

void Region::refine_histories(int grain_bits) {
  std::vector<History> finer((size >> grain_bits) + 1);
  for (std::size_t i = 0; i < finer.size() && !histories_.empty(); ++i) {
    finer[i] = histories_[i >> (grain_bits_ - grain_bits)];
  }
  histories_ = std::move(finer);
  grain_bits_ = grain_bits;
}

bool Region::record(Address address, std::size_t bytes, Use use, Access access) {
  const std::size_t offset = address - start;
  if (const int grain_bits = std::countr_zero(offset | bytes | 8); grain_bits < grain_bits_) {
    refine_histories(grain_bits);
  }
  bool written = filled_;
  for (std::size_t i = offset >> grain_bits_; i < (offset + bytes) >> grain_bits_; ++i) {
    History& history = histories_[i];
    written |=
        is_shared() ? timeline.is_of_this_block(history.writes[0]) : history.writes[0].time != 0;
    const Access other = history.record(access, use == Use::write, is_shared());
    if (other.time == 0) continue;
    fault("race in ", is_shared() ? "shared" : "global", " memory at offset ", offset, " of ", size,
          ": thread ", int(access.thread), use == Use::write ? " writes" : " reads",
          " what thread ", int(other.thread),
          timeline.is_of_this_block(other) ? " of this block" : " of another block",
          " touched, with no barrier or atomic");
  }
  return written;
}

void Region::record_filled(Address address, std::size_t bytes) {
  filled_ |= bytes == size;
  if (!filled_) record(address, bytes, Use::write, timeline.now(0, false));
}

void Region::release() {
  order_after_other_streams(Use::write);
  contents_.reset();
  histories_ = std::vector<History>();
}

void* allocate(std::size_t bytes) {
  if (bytes > std::size_t(kCapacity - in_use)) return nullptr;
  if (regions.size() >> (61 - kOffsetBits) != 0) fault("the executor has run out of addresses");
  const Address start = kFirstGlobal + (Address{regions.size()} << kOffsetBits) + kMiddle;
  regions.emplace_back(start, bytes);
  in_use += std::int64_t(bytes);
  ++counts().allocations;
  if (bytes == settings().uncounted_bytes) uncounted_in_use += std::int64_t(bytes);
  counts().peak_bytes = std::max(counts().peak_bytes, in_use - uncounted_in_use);
  return reinterpret_cast<void*>(start);  // NOLINT(performance-no-int-to-ptr)
}

void deallocate(void* pointer) {
  Region& region = find_region(reinterpret_cast<Address>(pointer));
  if (region.start != reinterpret_cast<Address>(pointer)) fault("freeing part of an allocation");
  region.release();
  in_use -= std::int64_t(region.size);
  if (region.size == settings().uncounted_bytes) uncounted_in_use -= std::int64_t(region.size);
}

std::int64_t allocated_bytes() { return in_use; }

Region& find_region(Address address) {
  Region* region = region_at(address);
  if (region == nullptr) fault("the address ", address, " is not in device memory");
  if (region->is_released()) fault("use after free of an allocation of ", region->size, " bytes");
  return *region;
}

bool is_allocated(const void* pointer) {
  const Region* region = region_at(reinterpret_cast<Address>(pointer));
  return region != nullptr && !region->is_released();
}

const std::byte* read_device(const void* pointer, std::size_t bytes) {
  if (bytes == 0) return nullptr;
  const auto address = reinterpret_cast<Address>(pointer);
  Region& region = find_region(address);
  const std::byte* contents = region.locate(address, bytes, Use::read);
  counts().bytes_moved += std::int64_t(bytes);
  // A struct's padding is under 8 bytes, and need not be written.
  for (std::size_t at = 0; at < bytes && settings().checks; at += 8) {
    if (region.record(address + at, std::min<std::size_t>(8, bytes - at), Use::read,
                      timeline.now(0, false))) {
      continue;
    }
    fault("a copy or a library reads unwritten memory, at offset ", address + at - region.start,
          " of ", region.size);
  }
  return contents;
}

std::byte* write_device(void* pointer, std::size_t bytes) {
  if (bytes == 0) return nullptr;
  const auto address = reinterpret_cast<Address>(pointer);
  Region& region = find_region(address);
  std::byte* contents = region.locate(address, bytes, Use::write);
  counts().bytes_moved += std::int64_t(bytes);
  if (settings().checks) region.record_filled(address, bytes);
  return contents;
}

}  // namespace goku::ptx
