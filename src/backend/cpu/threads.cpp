#include "backend/cpu/threads.hpp"

#include <omp.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <fstream>
#include <mutex>
#include <vector>

namespace goku::cpu {
namespace {

/// Even an idle machine stalls now and then, and one stall should not reduce the threads. So up to
/// this many seconds of the time that threads have saved are kept to set against later losses.
constexpr double kMostCredit = 0.02;
/// The seconds that threads may lose before they are halved. This is less than the time slice that
/// a scheduler gives another program.
constexpr double kMostDebt = 0.002;
/// After a loss of time, more threads are tried again only after this many times the loss. That
/// keeps the losses under a tenth of the run.
constexpr double kPatience = 12;

thread_local Throttle throttle;

double seconds(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return double(time.tv_sec) + 1e-9 * double(time.tv_nsec);
}

/// The container's quota of CPU time, in cores, from either version of Linux's control groups.
double cpu_quota() {
  double time = 0;
  double period = 0;
  if (!(std::ifstream("/sys/fs/cgroup/cpu.max") >> time >> period)) {
    std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_quota_us") >> time;
    std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_period_us") >> period;
  }
  return time > 0 && period > 0 ? time / period : kInfinity;
}

/// The bytes that OMP_STACKSIZE gives each of OpenMP's threads, or 0 for the system's default.
std::size_t stack_bytes() {
  const char* setting = std::getenv("OMP_STACKSIZE");
  if (setting == nullptr) return 0;
  char* rest = nullptr;
  const std::size_t count = std::strtoul(setting, &rest, 10);
  const auto has = [&](const char* unit) { return std::strpbrk(rest, unit) != nullptr; };
  return count << (has("Gg") ? 30U : has("Mm") ? 20U : has("Bb") ? 0U : 10U);
}

/// How many of `wanted` more threads can run at once, and leave some memory for their own needs.
Index count_startable(Index wanted) {
  constexpr std::size_t kSpareBytes = std::size_t{16} << 20U;
  std::vector<pthread_t> threads;
  threads.reserve(wanted);
  void* spare = mmap(nullptr, kSpareBytes, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (spare == MAP_FAILED) return 0;
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  if (const std::size_t bytes = stack_bytes()) pthread_attr_setstacksize(&attributes, bytes);
  const auto pass = [](void* gate) -> void* {
    const std::scoped_lock lock(*static_cast<std::mutex*>(gate));
    return nullptr;
  };
  std::mutex gate;
  gate.lock();
  pthread_t thread{};
  while (std::ssize(threads) < wanted && pthread_create(&thread, &attributes, pass, &gate) == 0) {
    threads.push_back(thread);
  }
  gate.unlock();
  for (const pthread_t started : threads) pthread_join(started, nullptr);
  pthread_attr_destroy(&attributes);
  munmap(spare, kSpareBytes);
  return std::ssize(threads);
}

bool has_memory_cap() {
  return std::ranges::any_of(std::array{RLIMIT_AS, RLIMIT_DATA}, [](auto resource) {
    rlimit limit{};
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
  });
}

/// OpenMP ends the process if it cannot start a thread. So before a team grows, this class checks
/// that the additional threads can be started.
class TeamSize {
 public:
  Index allow(Index wanted, double now) {
    constexpr double kSecondsToNextTry = 10;
    if (now < retry_) wanted = smaller(wanted, ceiling_);
    // OpenMP ends the threads that a smaller team leaves out, and their memory may since have been
    // used for something else.
    if (wanted > last_ && (wanted > largest_ || has_memory_cap())) {
      if (const Index more = count_startable(wanted - last_); more < wanted - last_) {
        // Use only half of the threads that could start, to leave the memory of the rest for the
        // work.
        wanted = ceiling_ = last_ + more / 2;
        retry_ = now + kSecondsToNextTry;
      }
    }
    if (wanted > 1) last_ = wanted;
    largest_ = larger(largest_, wanted);
    return wanted;
  }

 private:
  Index last_ = 1;
  Index largest_ = 1;
  /// After threads have failed to start, no team is larger than this until the time `retry_`.
  Index ceiling_ = 1;
  double retry_ = 0;
};

thread_local TeamSize team_size;

}  // namespace

int default_threads() {
  static const double quota = std::getenv("OMP_NUM_THREADS") != nullptr ? kInfinity : cpu_quota();
  return int(std::clamp<double>(std::round(quota), 1, omp_get_max_threads()));
}

Index Throttle::allow(Index wanted, double now) {
  if (wanted > limit_ && now >= retry_) {
    limit_ *= 2;
    credit_ = 0;  // The credit was earned with fewer threads.
    retry_ = now + kPatience * kMostDebt;
  }
  return smaller(wanted, limit_);
}

void Throttle::record(Index threads, double saved, double now) {
  credit_ = smaller(credit_ + saved, kMostCredit);
  if (credit_ >= -kMostDebt) return;
  limit_ = larger<Index>(1, threads / 2);
  retry_ = now + smaller(-kPatience * credit_, 2.0);
  credit_ = 0;
}

Index throttled(Index wanted) { return throttle.allow(wanted, seconds(CLOCK_MONOTONIC)); }

// The time that a single thread would have taken is estimated from the calling thread's CPU time
// for each task. OpenMP spins while it waits, so that CPU time is read before the threads meet.
void run_threads(Index tasks, Index threads, const void* task, void (*call)(const void*, Index)) {
  const double start = seconds(CLOCK_MONOTONIC);
  threads = team_size.allow(threads, start);
  double alone = 0;
#pragma omp parallel num_threads(threads)
  {
    const bool is_caller = omp_get_thread_num() == 0;
    const double before = is_caller ? seconds(CLOCK_THREAD_CPUTIME_ID) : 0;
    Index done = 0;
    if (tasks == threads) {  // NOLINT(bugprone-branch-clone): the schedules differ.
      // A thread gets the same part in every pass, and so finds the part in its own cache.
#pragma omp for schedule(static) nowait
      for (Index i = 0; i < tasks; ++i) call(task, i), ++done;
    } else {
#pragma omp for schedule(dynamic) nowait
      for (Index i = 0; i < tasks; ++i) call(task, i), ++done;
    }
    if (is_caller && done > 0) {
      alone = (seconds(CLOCK_THREAD_CPUTIME_ID) - before) * double(tasks) / double(done);
    }
  }
  const double end = seconds(CLOCK_MONOTONIC);
  throttle.record(threads, alone - (end - start), end);
}

}  // namespace goku::cpu
