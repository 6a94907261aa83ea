#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>

namespace goku {

inline constexpr std::size_t kHugePage = std::size_t{2} << 20;

/// For host memory that is still untouched. A fault for every 4 KB takes longer than filling it.
inline void prefer_huge_pages(void* memory, std::size_t bytes) {
  if (bytes < 2 * kHugePage) return;
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(memory) % kHugePage;
  madvise(static_cast<char*>(memory) + skipped, (bytes - skipped) / kHugePage * kHugePage,
          MADV_HUGEPAGE);
}

}  // namespace goku
