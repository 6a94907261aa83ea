#pragma once

// What every device requires of a random walk's input, beyond what other calls require.

#include <cmath>

#include "core/input_checks.hpp"
#include "core/repeats.hpp"

namespace goku {

/// The entries that list one direction of an edge, or a node's loop.
struct WalkArc {
  Index source = 0;
  Index target = 0;
  Index entries = 0;
  /// The weight of any one of those entries, and the weight that the edge was given.
  double own_weight = 0;
  double edge_weight = 0;

  /// Whether a walk along the listed arcs would differ from one on the undirected graph.
  [[nodiscard]] GOKU_HOST_DEVICE bool is_refused(RepeatRule by) const {
    // The weights may have been rounded to fp32 on their way.
    constexpr double kRounding = 1e-6;
    return entries == 0 || (!by.is_given && (entries > 1 || std::abs(own_weight - edge_weight) >
                                                                kRounding * edge_weight));
  }

  [[noreturn]] void refuse() const {
    if (entries == 0) {
      throw InputError(text("there is an arc from ", target, " to ", source,
                            " but none back, and goku's walks are on undirected graphs; list each "
                            "edge in both directions, as PyTorch Geometric's ToUndirected does"));
    }
    throw InputError(entries > 1 ? text("the arc from ", source, " to ", target, " is listed ",
                                        entries, " times, and there is no rule for such duplicates")
                                 : text(edge_between(source, target), " weighs ", own_weight,
                                        " in one direction and ", edge_weight, " in the other"),
                     InputError::Code::repeats);
  }
};

/// A self-loop as an edge to some other node, so that the rules for an edge's weight apply to it.
GOKU_HOST_DEVICE inline ListedEdge loop_as_edge(double weight) { return {0, 1, weight}; }

[[noreturn]] inline void refuse_loop(Index node, double weight) {
  throw InputError(text("the self-loop of node ", node, " has the weight ", weight,
                        ", but a walk needs one from 0 to ", kMaxWeight),
                   InputError::Code::weights);
}

/// Throws InputError for a node's loops, which the rule refuses.
[[noreturn]] inline void refuse_loops(Index node, const EdgeEntries& entries, RepeatRule by) {
  if (!by.is_given) WalkArc{node, node, entries.count()}.refuse();
  entries.refuse(by, text("the self-loop of node ", node));
}

}  // namespace goku
