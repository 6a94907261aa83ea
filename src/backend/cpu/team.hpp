#pragma once

// A team of one thread. Include backend/team.hpp, not this.

#include <algorithm>
#include <atomic>
#include <exception>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "backend/backend.hpp"
#include "core/ranked.hpp"

namespace goku::cpu {

struct Team {
  template <class F>
  void each(int count, const F& f) const {
    for (int i = 0; i < count; ++i) f(i);
  }
  template <class F>
  void once(const F& f) const {
    f();
  }
  template <class F>
  double sum(int count, const F& f) const {  // NOLINT(modernize-use-nodiscard)
    double total = 0;
    for (int i = 0; i < count; ++i) total += f(i);
    return total;
  }
  template <class F>
  int select(int count, Id* out, const F& holds) const {
    int found = 0;
    for (int i = 0; i < count; ++i) {
      out[found] = i;
      found += int(holds(i));
    }
    return found;
  }
  template <class F>
  void lanes(int length, const F& f) const {
    for (Index first = 0; first < length; first += 4) {
      each_column<4>([&](int lane) { f(first + lane); });
    }
  }
  static void sort(Ranked* items, int count, int needed) {
    if (needed < count) {
      std::partial_sort(items, items + needed, items + count);
    } else {
      std::sort(items, items + count);
    }
  }
};

/// Calls f(thread, i) for each i. If calls throw, the exception of the least i is rethrown. An
/// exception from the progress callback is passed on too.
template <class F>
void share_out(Backend& backend, Index count, Index threads, const F& f) {
  std::atomic<Index> next = 0;
  std::mutex mutex;
  Index failed = count;
  std::exception_ptr failure;
  Backend::run(threads, threads, [&](Index thread) {
    for (Index i = 0; (i = next++) < count;) {
      try {
        if (thread == 0) backend.progress.tick();
        f(thread, i);
      } catch (...) {
        next = count;
        const std::scoped_lock lock(mutex);
        if (i < failed) failure = std::current_exception();
        failed = smaller(failed, i);
      }
    }
  });
  if (failure) std::rethrow_exception(failure);
}

/// Calls f(thread, i) for each i, in runs of `length`. `workers` grows to hold a worker for each
/// thread.
template <class Workers, class F>
void share_runs(Backend& backend, Index count, Index length, Index work, Workers& workers,
                const F& f) {
  const Index runs = divide_up(count, length);
  const Index threads = runs > 1 ? smaller(runs, backend.threads_for(work)) : 1;
  workers.resize(larger(threads, std::ssize(workers)));
  share_out(backend, runs, threads, [&](Index thread, Index run) {
    for (Index i = run * length; i < smaller(count, (run + 1) * length); ++i) f(thread, i);
  });
}

template <class F>
void for_each_team(Backend& backend, const Buffer<Id>& bytes, const F& f) {
  constexpr Index kRun = 16;
  const Index count = bytes.size();
  // A problem takes at least a nanosecond for each byte.
  const auto work = Index(sum(backend, count, [=](Index i) { return bytes[i]; }));
  if (work == 0) return;
  const Index threads = backend.threads_for(work);
  const Index room = divide_up(*std::max_element(bytes.data(), bytes.data() + count), 128) * 128;
  const auto memory = allocate<unsigned char>(backend, threads * room);
  share_out(backend, divide_up(count, kRun), threads, [&](Index thread, Index run) {
    vectorized<4>(backend.simd(), [&] {
      for (Index i = run * kRun; i < smaller(count, (run + 1) * kRun); ++i) {
        if (bytes[i] > 0) f(Team{}, i, &memory[thread * room]);
      }
    });
  });
}

template <class F>
void for_each_call(Backend& backend, Index count, const F& f) {
  constexpr Index kLeastCall = 100'000;
  std::vector<std::unique_ptr<Backend>> own(
      smaller(count, backend.threads_for(count * kLeastCall)));
  if (own.size() <= 1) {
    for (Index i = 0; i < count; ++i) f(backend, i);
    return;
  }
  // The logs are added up in the order of the calls, so the report does not depend on the threads.
  std::vector<SolverLog> logs(count);
  share_out(backend, count, std::ssize(own), [&](Index thread, Index i) {
    if (!own[thread]) {
      own[thread] = std::make_unique<Backend>(
          ContextOptions{.threads = 1, .direct = backend.direct}, backend.simd());
      own[thread]->memory = backend.memory;
    }
    f(*own[thread], i);
    logs[i] = std::exchange(own[thread]->solves, {});
  });
  for (const SolverLog& log : logs) backend.solves.add(log);
}

}  // namespace goku::cpu
