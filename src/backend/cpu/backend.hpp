#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>

#include "backend/cpu/arena.hpp"
#include "backend/cpu/simd.hpp"
#include "backend/cpu/threads.hpp"
#include "core/buffer.hpp"
#include "core/memory_plan.hpp"
#include "core/ranks.hpp"
#include "core/reporter.hpp"
#include "core/rows.hpp"
#include "core/scratch.hpp"
#include "core/solver_log.hpp"
#include "goku/context.hpp"

namespace goku::cpu {

/// Threads and SIMD. backend/backend.hpp describes the operations.
class Backend {
 public:
  static constexpr Device kDevice = Device::cpu;
  static constexpr int kStepsPerCheck = 1;

  explicit Backend(const ContextOptions& options, Simd simd = best_simd());

  [[nodiscard]] std::shared_ptr<void> allocate(std::size_t bytes) const;
  /// Ends a call: gives back the memory that it no longer uses.
  void trim() const { arena_->trim(); }
  /// Gives back all the memory that it does not use.
  void release_memory(bool /*unpins*/) {
    segment_sums = chunk_sums = {};
    arena_->trim(true);
  }
  static void copy_to_host(void* to, const void* from, std::size_t bytes);
  static void copy_from_host(void* to, const void* from, std::size_t bytes);
  static void start_copy_to_host(const std::shared_ptr<void>& to, const void* from,
                                 std::size_t bytes) {
    copy_to_host(to.get(), from, bytes);
  }
  static void finish_copy(const std::shared_ptr<void>&) {}
  static void synchronize() {}
  template <class F>
  static void repeat(Recording&, const F& launches) {
    launches();
  }

  void exclusive_scan(const Buffer<Index>& values) const;
  [[nodiscard]] Buffer<Id> select(const Buffer<std::uint8_t>& flags) const;
  void sort(Buffer<Key>& keys, Buffer<Id>& values, int bits) const;

  [[nodiscard]] static bool invert(Index n, const Buffer<double>& matrix);
  void diagonalize(Index n, const Buffer<double>& matrices, const Buffer<double>& values,
                   bool vectors = true) const;

  /// How many threads this much work is worth, counted in steps of about a nanosecond.
  [[nodiscard]] Index threads_for(Index work) const {
    const Index threads = larger<Index>(1, smaller<Index>(threads_, work / kWorthAThread));
    if (threads == 1) return 1;
    // A large loop is usually followed by many more, so it ends the single-threaded start at once.
    if (owed_ > 0) owed_ -= work > 16 * kWorthAThread ? owed_ : work;
    if (owed_ > 0) return 1;
    return throttles_ ? throttled(threads) : threads;
  }

  /// task(0), …, task(tasks − 1) on `threads` threads. Tasks must not throw.
  template <class F>
  static void run(Index tasks, Index threads, const F& task) {
    if (threads == 1) {
      for (Index i = 0; i < tasks; ++i) task(i);
    } else {
      run_threads(tasks, threads, &task,
                  [](const void* erased, Index i) { (*static_cast<const F*>(erased))(i); });
    }
  }

  /// task(part, begin, end) for `parts` equal parts of [0, count), a thread each.
  template <class F>
  static void split(Index count, Index parts, const F& task) {
    run(parts, parts,
        [&](Index part) { task(part, count * part / parts, count * (part + 1) / parts); });
  }

  [[nodiscard]] Simd simd() const { return simd_; }

  /// Whether solvers may take the direct path, as ContextOptions::direct says.
  bool direct;
  MemoryPlan memory;
  Reporter progress;
  SolverLog solves;
  std::shared_ptr<Ranks> ranks = std::make_shared<Ranks>();
  Scratch segment_sums;
  Scratch chunk_sums;

 private:
  /// Waking a thread and waiting for it takes a few microseconds.
  static constexpr Index kWorthAThread = 16384;

  int threads_;
  /// Whether the caller left the number of threads open, so that the number may follow the load.
  bool throttles_;
  /// How much work is still to be done on one thread before more threads start. A new thread can
  /// take 10 ms to get a core of its own, which is as long as a whole call on a small graph takes.
  mutable Index owed_ = 20'000'000;
  Simd simd_;
  std::shared_ptr<Arena> arena_ = std::make_shared<Arena>();
};

template <class T, int W>
std::function<void()> library_product(Backend&, const LaplacianMatrix<T>&, const Panel<T, W>&,
                                      const Panel<T, W>&) {
  return nullptr;
}

}  // namespace goku::cpu
