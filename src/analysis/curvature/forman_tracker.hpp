#pragma once

#include <memory>
#include <vector>

#include "analysis/curvature/forman_counter.hpp"

namespace goku::cpu {

/// A graph that knows its edges of least and greatest Balanced Forman curvature as it changes.
class FormanTracker {
 public:
  /// greatest() never returns an edge that `is_protected` flags.
  FormanTracker(Backend& backend, const Edges& edges, const Adjacency& adjacency,
                Buffer<std::uint8_t> is_protected = {});

  [[nodiscard]] const EditableGraph& graph() const { return graph_; }
  /// The edges of least and greatest curvature, or kNone if there is no such edge. A tie goes to
  /// the smallest pair of ends.
  [[nodiscard]] Id least() const { return winners_[1].least; }
  [[nodiscard]] Id greatest() const { return winners_[1].greatest; }
  [[nodiscard]] double curvature(Id edge) const { return counts_[edge].curvature(); }
  /// A counter that the caller may use until the graph next changes.
  FormanCounter& counter() { return counter(0); }

  void add(NodePair pair);
  void remove(Id edge);

 private:
  struct Winners {
    Id least = kNone;
    Id greatest = kNone;
  };

  FormanCounter& counter(Index thread);
  void clear_counters();
  [[nodiscard]] std::vector<Id> edges_near(NodePair pair) const;
  void recount(std::vector<Id> edges);
  void play(Index match);
  void replay(Id edge);
  void replay_all();

  Backend& backend_;
  EditableGraph graph_;
  Buffer<std::uint8_t> is_protected_;
  std::vector<FormanCounts> counts_;
  /// A tournament tree. Entry i holds the winners among the entries 2i and 2i + 1, and the entries
  /// of the second half are the edges themselves.
  std::vector<Winners> winners_;
  std::vector<std::unique_ptr<FormanCounter>> counters_;
};

}  // namespace goku::cpu
