#pragma once

#include <compare>
#include <cstdint>
#include <vector>

#include "analysis/curvature/forman.hpp"
#include "graph/editable.hpp"

namespace goku::cpu {

/// Compares two Balanced Forman curvatures exactly.
std::strong_ordering compare_curvatures(const FormanCounts& x, const FormanCounts& y);

/// Counts the 4-cycles on single edges uv of a graph that changes, and keeps each node's count.
/// Consecutive edges with the same v mark v's neighbours only once. FormanCounts defines P and Q.
class FormanCounter {
 public:
  explicit FormanCounter(const EditableGraph& graph);

  /// Clears the marks of the last edge. It must be called before the graph changes.
  void clear();
  FormanCounts count(Id u, Id v);

  // These describe the edge last counted.
  [[nodiscard]] bool is_common(Id node) const { return side_[node] == Side::both; }
  /// For a node of P or Q, its number of neighbours in the other set.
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
