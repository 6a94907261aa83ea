#pragma once

#include <span>
#include <vector>

#include "graph/adjacency.hpp"

namespace goku::cpu {

/// An unweighted graph that gains and loses edges one at a time. The input's edges keep their
/// numbers, and each addition takes the next.
class EditableGraph {
 public:
  EditableGraph(const Edges& edges, const Adjacency& adjacency);

  [[nodiscard]] Id nodes() const { return Id(lists_.size()); }
  /// How many edges there have been, removed ones included.
  [[nodiscard]] Id numbered() const { return Id(ends_.size()); }
  [[nodiscard]] bool is_present(Id edge) const { return present_[edge]; }
  [[nodiscard]] NodePair ends(Id edge) const { return ends_[edge]; }

  [[nodiscard]] Id degree(Id u) const { return lists_[u].size; }
  /// The neighbours of u, increasing. Adding or removing an edge invalidates the span.
  [[nodiscard]] std::span<const Id> neighbours(Id u) const { return part(neighbour_, u); }
  /// The edges that lead to neighbours(u), in the same order.
  [[nodiscard]] std::span<const Id> edges(Id u) const { return part(edge_, u); }
  [[nodiscard]] bool has(Id u, Id v) const;

  /// Adds an edge. The pair must not be an edge already.
  void add(NodePair pair);
  void remove(Id edge);

  /// The numbers of the present edges, in the order of their ends.
  [[nodiscard]] std::vector<Id> sorted() const;

 private:
  struct List {
    Index begin;
    Id size;
    Id room;
  };

  [[nodiscard]] std::span<const Id> part(const std::vector<Id>& pool, Id u) const {
    return {pool.data() + lists_[u].begin, std::size_t(lists_[u].size)};
  }
  [[nodiscard]] Index place(Id u, Id v) const;
  void insert(Id u, Id v, Id edge);
  void erase(Id u, Id v);

  std::vector<List> lists_;
  std::vector<Id> neighbour_;
  std::vector<Id> edge_;
  std::vector<NodePair> ends_;
  std::vector<bool> present_;
};

}  // namespace goku::cpu
