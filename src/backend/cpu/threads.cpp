#include "backend/cpu/threads.hpp"

#include <omp.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <ctime>
#include <fstream>

namespace goku::cpu {
namespace {

/// A stall that a quiet machine has now and then should not end a good run of loops, so this much
/// of what they saved is kept against it.
constexpr double kMostCredit = 0.02;
/// Less than the turn that a scheduler gives another program.
constexpr double kMostDebt = 0.002;
/// Waiting this many times the loss before the next try keeps the losses under a tenth.
constexpr double kPatience = 12;

thread_local Throttle throttle;

double seconds(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return double(time.tv_sec) + 1e-9 * double(time.tv_nsec);
}

/// In cores, from either version of Linux's control groups.
double cpu_quota() {
  double time = 0;
  double period = 0;
  if (!(std::ifstream("/sys/fs/cgroup/cpu.max") >> time >> period)) {
    std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_quota_us") >> time;
    std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_period_us") >> period;
  }
  return time > 0 && period > 0 ? time / period : kInfinity;
}

}  // namespace

int default_threads() {
  static const double quota = std::getenv("OMP_NUM_THREADS") != nullptr ? kInfinity : cpu_quota();
  return int(std::clamp<double>(std::round(quota), 1, omp_get_max_threads()));
}

Index Throttle::allow(Index wanted, double now) {
  if (wanted > limit_ && now >= retry_) {
    limit_ *= 2;
    credit_ = 0;  // Fewer threads earned it.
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

// One thread would have taken the caller's own CPU time for each task. OpenMP's waiting spins, so
// that is read before the threads meet.
void run_threads(Index tasks, Index threads, const void* task, void (*call)(const void*, Index)) {
  const double start = seconds(CLOCK_MONOTONIC);
  double alone = 0;
#pragma omp parallel num_threads(threads)
  {
    const bool is_caller = omp_get_thread_num() == 0;
    const double before = is_caller ? seconds(CLOCK_THREAD_CPUTIME_ID) : 0;
    Index done = 0;
    if (tasks == threads) {  // NOLINT(bugprone-branch-clone): the schedules differ.
      // A thread meets the same part in every pass, and finds it in its own cache.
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
