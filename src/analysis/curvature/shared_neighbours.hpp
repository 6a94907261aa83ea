#pragma once

// For one node v at a time: the neighbours that v shares with each node k that may lie opposite v
// on a 4-cycle through an edge uv, where u is the end of lower degree.

#include <span>
#include <utility>
#include <vector>

#include "analysis/curvature/forman.hpp"

namespace goku::cpu {

inline std::span<const Id> neighbours_of(const Adjacency& graph, Id u) {
  return {graph.neighbour.data() + graph.rows.begin(u), std::size_t(graph.rows.length(u))};
}

/// Whether u is the lower end of the edge uv, by degree and then by number.
inline bool is_lower_end(const Adjacency& graph, Id u, Id v) {
  return std::pair(graph.rows.length(u), u) < std::pair(graph.rows.length(v), v);
}

class SharedNeighbours {
 public:
  /// Makes the lists for v, and returns about how many steps that took: at most three for each path
  /// of two edges from v. It may be called only once for each v.
  Index list(const Adjacency& graph, Id v) {
    nodes_.resize(graph.rows.count);
    for (const Id l : around_) nodes_[l].place = kNone;
    around_ = neighbours_of(graph, v);
    for (Id i = 0; i < std::ssize(around_); ++i) nodes_[around_[i]].place = i;
    opposite_.clear();
    Index scans = 0;
    Index walks = 0;
    Index room = 0;
    for (const Id u : around_) {
      walks += kStepsPerWalk * graph.rows.length(u);
      if (!is_lower_end(graph, u, v)) continue;
      for (const Id k : neighbours_of(graph, u)) {
        Node& node = nodes_[k];
        if (k == v || node.place != kNone || node.listed_for == v) continue;
        node = {kNone, v, room, room};
        opposite_.push_back(k);
        room += smaller(graph.rows.length(k), std::ssize(around_));
        scans += smaller(graph.rows.length(k), kStepsPerSearch * std::ssize(around_));
      }
    }
    if (std::ssize(shared_) <= room) shared_.resize(room + 1);
    if (walks < scans) {
      walk_from_v(graph, v);
    } else {
      scan_opposite_nodes(graph);
    }
    return smaller(walks, scans);
  }

  /// Where a node is among v's neighbours, or kNone.
  [[nodiscard]] Id place(Id node) const { return nodes_[node].place; }
  /// The positions, among v's neighbours, of the neighbours that k shares with v. k must be a
  /// neighbour of the lower end u of some edge uv, and neither v nor a neighbour of v.
  [[nodiscard]] std::span<const Id> places_beside(Id k) const {
    return {shared_.data() + nodes_[k].begin, shared_.data() + nodes_[k].end};
  }

 private:
  /// The costs of a binary search, and of one edge in walk_from_v(), in units of one edge in
  /// scan_opposite_nodes().
  static constexpr Index kStepsPerSearch = 32;
  static constexpr Index kStepsPerWalk = 3;

  struct Node {
    Id place = kNone;
    /// The v for which `shared_` lists this node's shared neighbours, in the range [begin, end).
    Id listed_for = kNone;
    Index begin = 0;
    Index end = 0;
  };

  /// Fills the lists by following each path of two edges from v. This is slow if v is next to a
  /// hub.
  void walk_from_v(const Adjacency& graph, Id v) {
    for (Id i = 0; i < std::ssize(around_); ++i) {
      for (const Id k : neighbours_of(graph, around_[i])) {
        if (nodes_[k].listed_for == v) shared_[nodes_[k].end++] = i;
      }
    }
  }

  /// Fills the lists by reading each opposite node's neighbours. This is slow if few of those
  /// neighbours are shared with v.
  void scan_opposite_nodes(const Adjacency& graph) {
    Id* to = shared_.data();
    for (const Id k : opposite_) {
      nodes_[k].begin = to - shared_.data();
      const auto own = neighbours_of(graph, k);
      if (std::ssize(own) > kStepsPerSearch * std::ssize(around_)) {
        intersect(own.data(), own.data() + own.size(), around_.data(),
                  around_.data() + around_.size(), [&](const Id*, const Id* l) {
                    *to++ = Id(l - around_.data());
                    return true;
                  });
      } else {
        for (const Id l : own) to += Index((*to = nodes_[l].place) != kNone);
      }
      nodes_[k].end = to - shared_.data();
    }
  }

  std::span<const Id> around_;
  std::vector<Node> nodes_;
  std::vector<Id> opposite_;
  std::vector<Id> shared_;
};

}  // namespace goku::cpu
