#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <set>
#include <utility>

namespace goku::cpu {

/// Memory for one context's arrays. A call allocates and frees many times its peak, and the system
/// would clear every page each time; here a freed block is handed out again as it is.
class Arena {
 public:
  Arena() = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  /// Aligned to a cache line. Throws std::bad_alloc.
  void* allocate(std::size_t bytes);
  void deallocate(void* block, std::size_t bytes) noexcept;
  /// Returns the free memory to the system. A little is kept, unless `wholly` is set.
  void trim(bool wholly = false) noexcept;

 private:
  using Ranges = std::map<char*, std::size_t>;

  /// Adds a region with room for `bytes`.
  void grow(std::size_t bytes);

  // A solver may be destroyed on another thread while its context works.
  std::mutex mutex_;
  Ranges regions_;
  /// The free ranges are listed twice: by address to merge them, and by size to find the best fit.
  Ranges free_;
  std::set<std::pair<std::size_t, char*>> by_size_;
};

}  // namespace goku::cpu
