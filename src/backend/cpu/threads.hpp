#pragma once

// How many threads a context takes by default. Results do not depend on the number of threads, so
// timings may decide the number.

#include "core/types.hpp"

namespace goku::cpu {

/// OpenMP's default, but no more than a container's quota of CPU time keeps running.
int default_threads();

/// Halves the threads while they cost more time than they save. That happens where other programs
/// use the cores, since every loop then waits for a thread that is not running.
class Throttle {
 public:
  /// How many of `wanted` threads to use at the time `now`, in seconds.
  [[nodiscard]] Index allow(Index wanted, double now);
  /// Records that a loop on `threads` threads took `saved` seconds less than on one thread.
  void record(Index threads, double saved, double now);

 private:
  static constexpr Index kNoLimit = Index{1} << 20;

  Index limit_ = kNoLimit;
  /// The time at which to try twice as many threads again.
  double retry_ = 0;
  /// The seconds that the threads have saved lately.
  double credit_ = 0;
};

/// How many of `wanted` threads the calling thread's throttle allows. The throttle outlives the
/// thread's contexts, as OpenMP's threads do.
Index throttled(Index wanted);

/// call(task, i) for each i below `tasks`, on `threads` threads, or on fewer if no more can start.
void run_threads(Index tasks, Index threads, const void* task, void (*call)(const void*, Index));

}  // namespace goku::cpu
