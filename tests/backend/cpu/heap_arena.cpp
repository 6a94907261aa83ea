// An arena that takes each block from the heap, so that AddressSanitizer sees its ends.

#include <cstring>
#include <new>

#include "backend/cpu/arena.hpp"

namespace goku::cpu {

constexpr std::align_val_t kCacheLine{64};

Arena::~Arena() = default;

void* Arena::allocate(std::size_t bytes) {
  // Unwritten memory reads as NaN, or as −1.
  return std::memset(operator new(bytes, kCacheLine), 0xFF, bytes);
}

void Arena::deallocate(void* block, std::size_t) noexcept { operator delete(block, kCacheLine); }

void Arena::trim(bool) noexcept {}

}  // namespace goku::cpu
