#pragma once

#include <sched.h>

#include <algorithm>
#include <cstddef>
#include <future>
#include <vector>

namespace goku::io {

/// How many threads to use for work that can keep at most `most` threads busy. A `limit` of 0
/// allows one thread for each core that this process may use.
inline std::size_t count_parts(std::size_t most, int limit) {
  // Beyond this, the serial steps take most of the time.
  constexpr std::size_t kMostThreads = 8;
  if (most <= 1) return 1;
  cpu_set_t cores;
  if (limit == 0 && sched_getaffinity(0, sizeof cores, &cores) == 0) limit = CPU_COUNT(&cores);
  return std::min({most, kMostThreads, static_cast<std::size_t>(std::max(limit, 1))});
}

/// Calls `work` with 0 to `parts` − 1, each on a thread of its own unless the system refuses one,
/// as under a memory cap. Exceptions pass through.
template <class Work>
void for_each_part(std::size_t parts, const Work& work) {
  std::vector<std::future<void>> others;
  for (std::size_t part = 1; part < parts; ++part) {
    others.push_back(std::async([&work, part] { work(part); }));
  }
  work(std::size_t{0});
  for (std::future<void>& other : others) other.get();
}

}  // namespace goku::io
