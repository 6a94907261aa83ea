#pragma once

#include <cstdint>

#include "partition/part.hpp"

namespace goku::cpu::partition {

/// Disjoint sets of a partitioned graph's nodes. They are joined by Borůvka's algorithm: in each
/// round every set joins another along its lightest link, so the sets with links at least halve.
class NodeSets {
 public:
  /// The components of the part's edges that `is_used` flags.
  NodeSets(const Part& part, const Buffer<std::uint8_t>& is_used);

  /// Joins the sets along links between the global nodes u[i] and v[i]. Flags the links of the
  /// spanning forest whose keys are least. Ties go to the lower rank, and then to the earlier link.
  Buffer<std::uint8_t> join(Buffer<Id> u, Buffer<Id> v, const Buffer<Key>& keys);

  /// For each owned node, the global number of the node that stands for its set.
  [[nodiscard]] const Buffer<Id>& roots() const { return parent_; }

 private:
  /// Each of these global nodes' parents.
  [[nodiscard]] Buffer<Id> parents_of(const Buffer<Id>& nodes) const;
  /// Points each of these owned nodes at its parent's parent. Returns how many of them changed.
  Index jump(const Buffer<Id>& nodes);
  /// Hangs each root that has a link below the root at the other end of its lightest link, and
  /// flags that link. Returns the owned roots that had a link.
  Buffer<Id> hook(const Buffer<Id>& ends, const Buffer<Key>& keys, const Buffer<Id>& links,
                  const Buffer<std::uint8_t>& in_forest);

  const Peers& peers_;
  Layout layout_;
  Id first_;
  /// A global number for each owned node. Between calls it is the node's root.
  Buffer<Id> parent_;
};

}  // namespace goku::cpu::partition
