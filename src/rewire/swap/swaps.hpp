#pragma once

// A swap replaces the edges ab and cd by ac and bd, and so keeps every degree.

#include "core/random.hpp"
#include "graph/components.hpp"
#include "linalg/system.hpp"

namespace goku::GOKU_BACKEND {

struct Swap {
  /// The positions of ab and cd among the current edges.
  Id first;
  Id second;
  Id a;
  Id b;
  Id c;
  Id d;
  /// The expected fall in total resistance. A swap is made only if its gain is above 0.
  double gain;
};

/// A graph between rounds of swaps. Only the input's edges are removed, and none comes back.
struct Swapping {
  Edges input;
  Components components;
  /// Flags the input's protected edges. It is empty if no edge is protected.
  Buffer<std::uint8_t> is_protected;
  /// The current graph, and the position of each of its edges in the input.
  Derived now;

  [[nodiscard]] GOKU_DEVICE bool may_remove(Index e) const {
    return now.source[e] != kNone && (is_protected.empty() || is_protected[now.source[e]] == 0);
  }
};

/// Some of the current edges, grouped by component.
struct EdgePool {
  Buffer<Id> edges;
  Groups groups;

  /// A uniformly random position in `edges` among those of `component`, or kNone if it has none.
  [[nodiscard]] GOKU_DEVICE Id pick(Id component, Key bits) const {
    const Index begin = groups.offsets[component];
    const Index count = groups.offsets[component + 1] - begin;
    return count == 0 ? kNone : groups.members[begin + Index(bits % Key(count))];
  }
};

EdgePool make_pool(Backend& backend, const Swapping& graph, const Buffer<Id>& edges);

/// How many random swaps to score when `wanted` swaps are to be chosen.
inline Index swaps_to_score(Index wanted) { return smaller(32 * wanted + 64, kMaxCount); }

/// Makes up to `wanted` swaps that share no node, drawn in proportion to the square of their gain.
/// Returns how many.
Index make_swaps(Backend& backend, Swapping& graph, const Buffer<Swap>& scored, Index wanted,
                 Random random);

/// Makes up to `wanted` swaps that each remove an edge of a cycle, in rounds. Returns how many.
Index swap_on_cycles(Backend& backend, Swapping& graph, const System& input_solver, Index wanted,
                     Key seed, int draw);

/// One round of swaps that each give a branch the place of a more central leaf.
Index swap_bridges(Backend& backend, Swapping& graph, Index wanted, Random random);

}  // namespace goku::GOKU_BACKEND
