#pragma once

// The pattern of a multifrontal factor. Nodes are numbered in the order of their elimination. A
// front is a run of nodes that leave together, its columns, and the later nodes that they are
// joined to.

#include <optional>
#include <vector>

#include "linalg/direct/peeling.hpp"

namespace goku::cpu {

struct Front {
  Id first;
  Id columns;
  /// The number of the front's rows, which are its own columns and then the later nodes,
  /// increasing.
  Id size;
  /// The number of the fronts below this front, which come just before it in the list.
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
  /// The edges, grouped by their earlier end. Each edge has the row that its later end has in the
  /// earlier end's front.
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

/// Finds the fronts. `order` lists the nodes in their order of elimination, and is changed only in
/// ways that keep the fill. The result is empty if Σ d·(d + 1) over the nodes' degrees exceeds
/// `most_flops`, or if the entries exceed `most_entries`.
std::optional<Fronts> find_fronts(Backend& backend, const Core& graph, const std::vector<Id>& order,
                                  double most_flops, double most_entries);

}  // namespace goku::cpu
