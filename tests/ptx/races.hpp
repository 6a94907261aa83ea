#pragma once

// Finds two threads that touch one address with no barrier between them, where one writes and they
// are not both atomic. Blocks run one after another, so one clock can order all that happens.

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "tests/ptx/kernel.hpp"

namespace goku::ptx {

struct Access {
  /// 0 for none.
  std::uint64_t time : 48 = 0;
  /// The thread's number in its block.
  std::uint64_t thread : 15 = 0;
  std::uint64_t atomic : 1 = 0;
};

class Timeline {
 public:
  /// Call this at the start of a launch, a copy or a library's call. A copy and a library's call
  /// count as one thread.
  void start_work() {
    work_ = block_ = barrier_ = ++now_;
    releases_.clear();
  }
  void start_block() { block_ = barrier_ = ++now_; }
  void pass_barrier() { barrier_ = ++now_; }
  void synchronize_lanes(int first_thread, Mask lanes) {
    ++now_;
    each_lane(lanes, [&](int lane) { warp_barrier_[first_thread + lane] = now_; });
  }
  /// Records an atomic that acquires and releases. All such atomics of a launch are taken to be on
  /// one address.
  void release(int thread) {
    releases_.push_back({block_, barrier_, now_++, std::uint64_t(thread)});
  }

  [[nodiscard]] Access now(int thread, bool atomic) const {
    return {now_, std::uint64_t(thread), atomic};
  }
  [[nodiscard]] bool is_of_this_block(Access access) const { return access.time >= block_; }

  /// Whether a GPU must finish `earlier` before `later`. Each block has shared memory of its own.
  [[nodiscard]] bool ordered(Access earlier, Access later, bool shared) const {
    if (earlier.time < block_)
      return shared || earlier.time < work_ || was_handed_over(earlier, later);
    if (earlier.time < barrier_ || earlier.thread == later.thread) return true;
    return earlier.thread / kLanes == later.thread / kLanes &&
           earlier.time < warp_barrier_[earlier.thread] &&
           earlier.time < warp_barrier_[later.thread];
  }

 private:
  /// An atomic that releases. It publishes what its block did before the last barrier, and what its
  /// own thread did.
  struct Release {
    std::uint64_t block;
    std::uint64_t barrier;
    std::uint64_t time;
    std::uint64_t thread;
  };

  [[nodiscard]] bool was_handed_over(Access earlier, Access later) const {
    if (releases_.empty() || releases_.back().block != block_) return false;
    if (releases_.back().thread != later.thread && barrier_ <= releases_.back().time) return false;
    const Release& own =
        *std::ranges::lower_bound(releases_, std::uint64_t{earlier.time}, {}, &Release::time);
    return earlier.time >= own.block &&
           (earlier.time < own.barrier || earlier.thread == own.thread);
  }

  std::vector<Release> releases_;
  std::uint64_t now_ = 1;
  std::uint64_t work_ = 1;
  std::uint64_t block_ = 1;
  std::uint64_t barrier_ = 1;
  std::array<std::uint64_t, 1024> warp_barrier_{};
};

inline Timeline timeline;

/// The accesses to a few bytes. Two writes and two reads are enough to keep: if a later access
/// races with any earlier access, it races with one of two that are not ordered with each other.
struct History {
  std::array<Access, 2> writes;
  std::array<Access, 2> reads;

  /// Records the access, and returns one that it races with, or none.
  Access record(Access access, bool is_write, bool shared) {
    const auto races = [&](Access earlier) {
      return !(earlier.atomic && access.atomic) && !timeline.ordered(earlier, access, shared);
    };
    for (const Access earlier : writes) {
      if (races(earlier)) return earlier;
    }
    for (const Access earlier : reads) {
      if (is_write && races(earlier)) return earlier;
    }
    auto& kept = is_write ? writes : reads;
    // A plain access can race with more accesses than an atomic access can, so an atomic access
    // does not replace a plain access of the same block.
    for (Access& slot : kept) {
      const bool yields = !access.atomic || slot.atomic || !timeline.is_of_this_block(slot);
      if (yields && timeline.ordered(slot, access, shared)) return slot = access, Access{};
    }
    if (!access.atomic || kept[1].atomic) kept[1] = access;
    return {};
  }
};

}  // namespace goku::ptx
