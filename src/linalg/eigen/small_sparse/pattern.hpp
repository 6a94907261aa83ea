#pragma once

// The symbolic elimination of one small sparse component, which every shifted factor then shares.

#include "backend/team.hpp"
#include "core/tuning.hpp"
#include "core/workspace_layout.hpp"

namespace goku::GOKU_BACKEND::small_sparse {

/// An entry of a factor's column: its row, and the link whose number it takes.
struct Entry {
  Id node;
  Id link;
};

/// A connected graph of n nodes, and its factor's pattern. A link is an edge of the graph or, after
/// those, an edge that elimination adds. Link e has the two arcs 2e and 2e + 1.
struct Pattern : WorkspaceLayout {
  int n;
  int edges;
  /// The room for links and for updates. A graph that needs more is left to another method.
  int most_links;
  int most_updates;

  /// The node at which each arc ends, and the next arc from the same node or kNone.
  Id* target;
  Id* next_arc;
  Id* first_arc;
  /// The number of each node's neighbours that are not yet eliminated.
  Id* degree;
  /// The nodes in their order of elimination, and each node's place in it.
  Id* order;
  Id* place;
  /// Step k's column is entries[first_entry[k]] up to entries[first_entry[k + 1]]. Only the last
  /// step's is empty.
  Id* first_entry;
  Entry* entries;
  /// For each column in turn and each pair of its entries, the link between their nodes.
  Id* updates;

  GOKU_DEVICE Pattern(unsigned char* memory, int nodes, int edge_count)
      : n(nodes),
        edges(edge_count),
        most_links(2 * n + kBisectedEntriesPerCycle * (edges - n + 1)),
        most_updates(2 * n + kBisectedUpdatesPerCycle * (edges - n + 1)) {
    take(memory, target, 2 * Index{most_links});
    take(memory, next_arc, 2 * Index{most_links});
    take(memory, first_arc, n);
    take(memory, degree, n);
    take(memory, order, n);
    take(memory, place, n);
    take(memory, first_entry, n + 1);
    take(memory, entries, most_links);
    take(memory, updates, most_updates);
  }

  /// The number of links, once the graph is eliminated.
  [[nodiscard]] GOKU_DEVICE int links() const { return first_entry[n]; }

  /// Must be called for every node before the first join().
  GOKU_DEVICE void clear(Id u) const {
    first_arc[u] = kNone;
    degree[u] = 0;
    order[u] = place[u] = u;
  }

  GOKU_DEVICE void join(Id link, Id u, Id v) const {
    add_arc(2 * link, u, v);
    add_arc(2 * link + 1, v, u);
  }

  /// Eliminates the nodes by least degree, and returns whether the factor had room. One member of
  /// the team calls it. A leaf goes as soon as it appears, since a pivot with one neighbour adds no
  /// link and does no harm however small it is.
  [[nodiscard]] GOKU_DEVICE bool eliminate() const {
    // The nodes before order[queued] have their final places.
    int queued = 0;
    const auto enqueue = [&](Id u) {
      if (place[u] < queued) return;
      const Id displaced = order[queued];
      order[place[displaced] = place[u]] = displaced;
      order[place[u] = queued++] = u;
    };
    for (Id u = 0; u < n; ++u) {
      if (degree[u] == 1) enqueue(u);
    }
    int link_count = edges;
    int update_count = 0;
    int end = first_entry[0] = 0;
    for (int step = 0; step < n; ++step) {
      if (step == queued) enqueue(of_least_degree(step));
      const int begin = end;
      for (Id arc = first_arc[order[step]]; arc != kNone; arc = next_arc[arc]) {
        if (place[target[arc]] < step) continue;
        entries[end++] = {target[arc], arc / 2};
        --degree[target[arc]];
      }
      first_entry[step + 1] = end;
      for (int b = begin + 1; b < end; ++b) {
        for (int a = begin; a < b; ++a) {
          Id link = link_between(entries[a].node, entries[b].node);
          if (update_count == most_updates || (link == kNone && link_count == most_links))
            return false;
          if (link == kNone) join(link = link_count++, entries[a].node, entries[b].node);
          updates[update_count++] = link;
        }
      }
      // A ring that has been opened is followed round, which saves a search for each of its nodes.
      for (int a = begin; a < end; ++a) {
        if (degree[entries[a].node] <= smaller(2, end - begin)) enqueue(entries[a].node);
      }
    }
    return true;
  }

 private:
  GOKU_DEVICE void add_arc(Id arc, Id from, Id to) const {
    target[arc] = to;
    next_arc[arc] = first_arc[from];
    first_arc[from] = arc;
    ++degree[from];
  }

  [[nodiscard]] GOKU_DEVICE Id link_between(Id u, Id v) const {
    Id arc = first_arc[u];
    while (arc != kNone && target[arc] != v) arc = next_arc[arc];
    return arc == kNone ? kNone : arc / 2;
  }

  /// A node of the least degree, among the nodes from order[step] on. None of them is a leaf, so a
  /// degree of 2 ends the search.
  [[nodiscard]] GOKU_DEVICE Id of_least_degree(int step) const {
    Id best = order[step];
    for (int k = step + 1; k < n && degree[best] > 2; ++k) {
      if (degree[order[k]] < degree[best]) best = order[k];
    }
    return best;
  }
};

}  // namespace goku::GOKU_BACKEND::small_sparse
