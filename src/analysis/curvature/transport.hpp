#pragma once

#include <vector>

#include "core/types.hpp"

namespace goku::cpu {

/// Finds the cheapest way to ship integer supplies to demands of the same total, where shipping a
/// unit costs 1, 2 or 3. One object can solve many problems, and reuses its memory.
class Transport {
 public:
  struct Shipment {
    Id source;
    Id sink;
    Index amount;
    /// The next shipment to the same sink.
    Id next;
  };

  /// Starts a problem. The caller then fills in all four arrays.
  void reset(Id sources, Id sinks);

  std::vector<Index> supply;
  std::vector<Index> demand;
  /// Each source has whole 64-bit words with a bit for each sink. The bit is set in `within_one` if
  /// the sink costs 1, and in `within_two` if it costs at most 2.
  std::vector<Key> within_one;
  std::vector<Key> within_two;

  [[nodiscard]] int cost(Id source, Id sink) const;

  /// Returns the least total cost.
  Index solve();
  /// After solve(), a plan of that cost. Some amounts may be 0.
  const std::vector<Shipment>& plan();

 private:
  Index saturate(const std::vector<Key>& arcs);
  Index augment(const std::vector<Key>& arcs, Id root);
  Index push(Id root, Id source, Id sink);
  void ship(Id source, Id sink, Index amount);

  Index words_ = 0;
  std::vector<Shipment> shipments_;
  /// Each sink's latest shipment.
  std::vector<Id> head_;
  /// A bit for each sink that is open, which means that it still has demand.
  std::vector<Key> open_;
  /// For each source, the first word in which it may find an open sink. A sink never opens again,
  /// so the earlier words can be skipped.
  std::vector<Id> first_open_word_;
  std::vector<Key> tight_;

  // The search for an augmenting path.
  std::vector<Key> seen_sinks_;
  std::vector<Key> seen_before_;
  std::vector<char> seen_sources_;
  std::vector<Id> queue_;
  /// The source from which the search reached each sink, and the shipment along which it reached
  /// each source.
  std::vector<Id> sink_parent_;
  std::vector<Id> source_parent_;
};

}  // namespace goku::cpu
