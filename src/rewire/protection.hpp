#pragma once

#include "core/types.hpp"
#include "goku/methods.hpp"

namespace goku {

/// How much of a graph may not be removed.
struct Protection {
  Index edges = 0;
  /// The number of independent cycles among the protected edges, which is how many of them a
  /// spanning forest must leave out.
  Index cycles = 0;
};

/// Throws InputError if protected edges leave the method nothing to do. `forest` is the number of
/// edges in a spanning forest. The counts of a batch are sums over its graphs.
void check_freedom(const MethodOptions& method, Index edges, Index forest, Protection protection);

}  // namespace goku
