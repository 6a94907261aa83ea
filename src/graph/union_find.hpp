#pragma once

#include "backend/backend.hpp"

namespace goku::GOKU_BACKEND {

/// Disjoint sets that many threads may join at once. A parent is smaller than its child, so there
/// are no cycles, and a set's root is its smallest node whatever the order of the joins.
struct UnionFind {
  Buffer<Id> parent;

  [[nodiscard]] GOKU_DEVICE Id root(Id node) const {
    while (true) {
      const Id above = atomic_load(parent[node]);
      const Id next = atomic_load(parent[above]);
      if (next == above) return above;
      // A race here is harmless, since any thread stores an ancestor of the node.
      atomic_store(parent[node], next);
      node = next;
    }
  }

  /// Whether this call was the one that joined the two sets.
  GOKU_DEVICE bool join(Id a, Id b) const {  // NOLINT(modernize-use-nodiscard)
    while (true) {
      a = root(a);
      b = root(b);
      if (a == b) return false;
      const Id child = larger(a, b);
      if (atomic_compare_exchange(parent[child], child, smaller(a, b))) return true;
    }
  }
};

}  // namespace goku::GOKU_BACKEND
