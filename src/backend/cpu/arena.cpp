#include "backend/cpu/arena.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <new>

#include "core/huge_pages.hpp"

namespace goku::cpu {
namespace {

constexpr std::size_t kCacheLine = 64;
constexpr std::size_t kLeastRegion = std::size_t{64} << 20;

/// Pads a large block by a few cache lines, so that panels of one size do not share cache sets.
std::size_t padded(std::size_t bytes) {
  return (bytes + kCacheLine - 1) / kCacheLine * kCacheLine + (bytes >= 4096 ? 5 * kCacheLine : 0);
}

}  // namespace

Arena::~Arena() {
  for (const auto& [start, bytes] : regions_) munmap(start, bytes);
}

// Untouched pages cost nothing, so a new region has room for many blocks of the requested size.
void Arena::grow(std::size_t bytes) {
  for (const std::size_t wanted : {std::max(kLeastRegion, 32 * bytes), bytes}) {
    const std::size_t size = (wanted / kHugePage + 2) * kHugePage;
    void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) continue;
    auto* start = static_cast<char*>(memory);
    // Without huge pages, gathers across a large panel miss the TLB on every row. The start of the
    // first region keeps small pages, so that a small graph does not wait for a huge page to be
    // cleared.
    const std::size_t small = regions_.empty() ? kHugePage : 0;
    madvise(start + small, size - small, MADV_HUGEPAGE);
    regions_.emplace(start, size);
    // The region's last cache line is never used, so that the free ranges of two regions never
    // touch.
    free_.emplace(start, size - kCacheLine);
    by_size_.emplace(size - kCacheLine, start);
    return;
  }
  throw std::bad_alloc();
}

void* Arena::allocate(std::size_t bytes) {
  if (bytes > PTRDIFF_MAX / 64) throw std::bad_alloc();
  bytes = padded(bytes);
  const std::scoped_lock lock(mutex_);
  // The best fit leaves the untouched ends of the regions for last.
  if (by_size_.empty() || by_size_.rbegin()->first < bytes) grow(bytes);
  auto sized = by_size_.extract(by_size_.lower_bound({bytes, nullptr}));
  const auto [size, block] = sized.value();
  auto range = free_.find(block);
  auto rest = free_.extract(range++);
  if (size > bytes) {
    sized.value() = {rest.mapped() = size - bytes, rest.key() = block + bytes};
    free_.insert(range, std::move(rest));
    by_size_.insert(std::move(sized));
  }
  return block;
}

void Arena::deallocate(void* block, std::size_t bytes) noexcept {
  const std::scoped_lock lock(mutex_);
  auto* start = static_cast<char*>(block);
  char* end = start + padded(bytes);
  // The new range reuses the container nodes of a neighbour that is merged into it.
  Ranges::node_type range;
  decltype(by_size_)::node_type sized;
  const auto merge = [&](Ranges::iterator neighbour) {
    start = std::min(start, neighbour->first);
    end = std::max(end, neighbour->first + neighbour->second);
    sized = by_size_.extract({neighbour->second, neighbour->first});
    range = free_.extract(neighbour);
  };
  auto next = free_.lower_bound(start);
  if (next != free_.begin() && std::prev(next)->first + std::prev(next)->second == start) {
    merge(std::prev(next));
  }
  if (next != free_.end() && next->first == end) merge(next++);
  if (range.empty()) {
    free_.emplace_hint(next, start, end - start);
    by_size_.emplace(end - start, start);
    return;
  }
  sized.value() = {range.mapped() = end - start, range.key() = start};
  free_.insert(next, std::move(range));
  by_size_.insert(std::move(sized));
}

void Arena::trim(bool wholly) noexcept {
  const std::size_t kept = wholly ? kHugePage : kLeastRegion;
  const std::scoped_lock lock(mutex_);
  for (const auto& [start, bytes] : free_) {
    if (bytes <= 2 * kept) continue;
    char* first = start + kept - reinterpret_cast<std::uintptr_t>(start) % kHugePage;
    madvise(first, (start + bytes - first) / kHugePage * kHugePage, MADV_DONTNEED);
  }
}

}  // namespace goku::cpu
