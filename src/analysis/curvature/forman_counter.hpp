#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "analysis/curvature/forman.hpp"
#include "graph/editable.hpp"

namespace goku::cpu {

/// Compares two Balanced Forman curvatures exactly.
std::strong_ordering compare_curvatures(const FormanCounts& x, const FormanCounts& y);

/// Counts the 4-cycles on single edges of a graph that changes, and keeps each node's count.
/// Edges that share v share the cost of its list.
class FormanCounter {
 public:
  explicit FormanCounter(const EditableGraph& graph);

  /// Call it before the graph changes.
  void clear();
  FormanCounts count(Id u, Id v);

  // These describe the edge last counted.
  [[nodiscard]] bool is_common(Id node) const { return side_[node] == Side::both; }
  /// For a node of P or Q, its neighbours in the other.
  [[nodiscard]] Id tally(Id node) const { return tally_[node]; }
  [[nodiscard]] bool in_p(Id node) const { return side_[node] == Side::p; }
  [[nodiscard]] bool in_q(Id node) const { return side_[node] == Side::q; }

 private:
  enum class Side : std::uint8_t { none, p, q, both, end };

  void forget_u();

  const EditableGraph& graph_;
  Id u_ = kNone;
  Id v_ = kNone;
  std::vector<Side> side_;
  std::vector<Id> tally_;
  std::vector<Id> tallied_;
};

}  // namespace goku::cpu
