#pragma once

// The pattern of a multifrontal factor. Nodes are numbered in the order of their elimination. A
// front is a run of nodes that leave together, its columns, and the later nodes that they are
// joined to.

#include <functional>
#include <vector>

#include "graph/adjacency.hpp"

namespace goku::cpu {

struct Front {
  Id first;
  Id columns;
  /// Its rows: its own columns, and then the later nodes, increasing.
  Id size;
  /// The fronts of its subtree come just before it.
  Id descendants;
  /// Where its later nodes start in `rows`, and its size × columns entries in a factor.
  Index rows;
  Index entries;

  [[nodiscard]] Index later() const { return size - columns; }
};

struct Fronts {
  /// Each node's number.
  Buffer<Id> position;
  /// Children before parents.
  std::vector<Front> all;
  /// Each front's later nodes, and the row of each in the parent's front.
  std::vector<Id> rows;
  std::vector<Id> row_in_parent;
  /// The edges by their earlier end, each with the row of its later end in that one's front.
  Buffer<Id> first_edge;
  Buffer<Id> edge;
  Buffer<Id> edge_row;
  Index entries = 0;
  double flops = 0;

  template <class F>
  void each_child(Index front, const F& f) const {
    for (Index child = front - 1; child >= front - all[front].descendants;
         child -= all[child].descendants + 1) {
      f(child);
    }
  }
};

/// `order` lists the nodes as they leave. It is changed only in ways that keep the fill.
Fronts find_fronts(Backend& backend, const Adjacency& graph, const std::vector<Id>& order);

/// Calls visit(begin, end, alone) for runs of fronts, each run after those of its descendants, or
/// before them if not `upward`. Subtrees go side by side; a run that is `alone` may use the threads
/// itself.
void visit_fronts(Backend& backend, const Fronts& fronts, bool upward,
                  const std::function<void(Index begin, Index end, bool alone)>& visit);

}  // namespace goku::cpu
