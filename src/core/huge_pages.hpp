#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>

namespace goku {

inline constexpr std::size_t kHugePage = std::size_t{2} << 20;

/// Asks for huge pages for host memory that is still untouched. A page fault for every 4 KB would
/// take longer than filling the memory.
inline void prefer_huge_pages(void* memory, std::size_t bytes) {
  if (bytes < 2 * kHugePage) return;
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(memory) % kHugePage;
  madvise(static_cast<char*>(memory) + skipped, (bytes - skipped) / kHugePage * kHugePage,
          MADV_HUGEPAGE);
}

}  // namespace goku
