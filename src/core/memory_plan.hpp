#pragma once

#include <cstddef>

#include "core/text.hpp"
#include "core/types.hpp"
#include "goku/error.hpp"

namespace goku {

/// Decides how wide panels may be. It goes by sizes alone, never by what happens to be free, so
/// that results repeat.
class MemoryPlan {
 public:
  /// A limit that the caller asked for is enforced here. The size of the device's memory is left
  /// for its allocator to enforce, since the figures here are upper estimates.
  MemoryPlan(std::size_t asked, double available)
      : limit_(asked > 0 ? static_cast<double>(asked) : available), enforced_(asked > 0) {}

  /// Plans a call on a graph of this size. If `can_be_lean` is set and memory is short, the call
  /// gets the lean plan, which is slower but takes less memory.
  void plan(Index nodes, Index edges, double other_bytes = 0, bool can_be_lean = false) {
    const auto n = static_cast<double>(nodes);
    const auto m = static_cast<double>(edges);
    // A device holds the arguments and results too.
    const double room = is_short_ ? 0 : limit_ - other_bytes - (enforced_ ? 0 : kPassedPerEdge * m);
    lean_ = can_be_lean && room < kPerEdge * m + kLeastPerNode * n;
    const double rest = room - (lean_ ? kLeanPerEdge : kPerEdge) * m;
    const double least = (lean_ ? kLeanPerNode : kLeastPerNode) * n;
    if (enforced_ && !is_short_ && rest < least) {
      throw DeviceError(text("a graph of ", nodes, " nodes and ", edges, " edges needs about ",
                             Index(limit_ - rest + least), " bytes, and the memory limit is ",
                             Index(limit_)));
    }
    // Wide panels also need a copy of the weights in fp32.
    spare_bytes_ = rest - kOtherPerNode * n - (lean_ ? 20 * m : 0);
    panel_row_bytes_ = spare_bytes_ / larger(n, 1.0) / kPanels;
  }

  /// While memory is short, calls are planned to take as little as they can.
  void set_short(bool is_short) { is_short_ = is_short; }

  /// Whether to hold one graph's solver at a time, with few levels, and no copy of a subgraph.
  [[nodiscard]] bool is_lean() const { return lean_; }

  /// Throws DeviceError if `bytes` exceed the caller's limit. Use it for a table whose size is not
  /// in proportion to the graph.
  void require(const char* work, double bytes) const {
    if (!enforced_ || bytes <= limit_) return;
    throw DeviceError(text(work, " needs about ", Index(bytes), " bytes, and the memory limit is ",
                           Index(limit_)));
  }

  /// Like require(), for a table that must fit beside the graph, in the memory that is set aside
  /// for the solver's panels.
  void require_spare(const char* work, double bytes) const {
    if (bytes > spare_bytes_ && !is_short_) require(work, limit_ - spare_bytes_ + bytes);
  }

  [[nodiscard]] double spare_bytes() const { return spare_bytes_; }
  [[nodiscard]] bool has_spare(double bytes) const {
    return !(enforced_ || is_short_) || bytes <= spare_bytes_;
  }

  /// The most bytes that a sparse factor may take. The rest is left for the direct solver's panels,
  /// which are fewer than an iterative solver's.
  [[nodiscard]] double factor_bytes(Index nodes, Index edges) const {
    const double in_proportion = kPerEdge * double(edges) + 400 * double(nodes);
    return smaller(larger(2 * kMostWorkspace, in_proportion), spare_bytes_ / 2);
  }

  /// The most that a row of one of a solver's panels may take, where its caller holds
  /// `other_bytes` for each node.
  [[nodiscard]] double panel_row_bytes(double other_bytes = 0) const {
    return panel_row_bytes_ - other_bytes / kPanels;
  }
  /// The most bytes that a library's workspace should take. The workspace uses the memory that is
  /// set aside for the panels, which are not in use at the same time.
  [[nodiscard]] double workspace_bytes() const { return smaller(kMostWorkspace, spare_bytes_); }
  /// The most that the workspaces of a launch's teams should take. A GPU needs thousands of teams
  /// at once to be busy. Only a limit that the caller set can take this below kMostWorkspace, since
  /// the plan's figures for a large batch are far above what its small graphs need.
  [[nodiscard]] double team_bytes() const {
    const double share = smaller(limit_ / 16, spare_bytes_);
    return larger(share, enforced_ ? workspace_bytes() : kMostWorkspace);
  }

 private:
  /// Enough for hundreds of small eigenproblems at once, and little beside any GPU's memory.
  static constexpr double kMostWorkspace = 256 << 20;
  /// Measured peaks, rounded up. docs/architecture.md states them.
  static constexpr double kPerEdge = 200;
  static constexpr double kLeastPerNode = 600;
  static constexpr double kLeanPerEdge = 100;
  static constexpr double kLeanPerNode = 400;
  static constexpr double kPassedPerEdge = 40;
  static constexpr double kOtherPerNode = 224;
  /// The size of a solver's panels on all its levels, as a multiple of one panel on the first
  /// level.
  static constexpr double kPanels = 9;

  double limit_;
  bool enforced_;
  bool is_short_ = false;
  bool lean_ = false;
  double panel_row_bytes_ = kInfinity;
  double spare_bytes_ = kInfinity;
};

}  // namespace goku
