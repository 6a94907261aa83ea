#pragma once

// How the ranks that hold a partitioned graph exchange arrays.
//
// All ranks make the same calls in the same order, even those that hold nothing. Every exchange
// starts with a meeting, so a rank that has thrown an error ends the call on all the others. Any
// condition that decides whether to make a call must therefore be the same on all ranks.

#include <algorithm>
#include <span>
#include <vector>

#include "backend/backend.hpp"
#include "mpi/link.hpp"

namespace goku::cpu::partition {

/// The ranks of one call, and this rank's backend.
struct Peers {
  mpi::Link& link;
  Backend& backend;

  /// Gives the system back this rank's unused memory. The backend and PETSc each keep what they
  /// have freed, so a rank would otherwise hold the peaks of both at once.
  void release_memory() const;

  /// The sum, and the largest, of the ranks' values. Counts are exact up to 2⁵³.
  [[nodiscard]] double sum(double own) const;
  [[nodiscard]] Index count(Index own) const { return Index(sum(double(own))); }
  [[nodiscard]] double largest(double own) const;
  /// The size + 1 partial sums of the ranks' values, from 0.
  [[nodiscard]] std::vector<double> partial_sums(double own) const;
  /// How many of this rank's `sorted` keys are among the `wanted` smallest of all ranks. Ties go to
  /// the lower rank.
  [[nodiscard]] Index count_among_smallest(std::span<const Key> sorted, Index wanted) const;

  /// How many items each rank will send to this one, which sends it `sent[rank]`.
  [[nodiscard]] std::vector<Index> counts_to_receive(const std::vector<Index>& sent) const;
  /// Sends the first sent[0] items to rank 0, the next sent[1] to rank 1, and so on. Returns the
  /// items that arrive, in the order of their senders.
  template <class T>
  [[nodiscard]] Buffer<T> exchange(const Buffer<T>& items, const std::vector<Index>& sent,
                                   const std::vector<Index>& received) const {
    const auto out = allocate<T>(backend, total_of(received));
    exchange_bytes(sizeof(T), items.data(), sent, out.data(), received);
    return out;
  }

 private:
  /// Throws InputError if it is more than one rank can number.
  static Index total_of(const std::vector<Index>& counts);
  void exchange_bytes(int item_bytes, const void* items, const std::vector<Index>& sent, void* out,
                      const std::vector<Index>& received) const;
};

/// Throws InputError if one rank cannot number so many items.
void check_fits_a_rank(Index count);

/// Which rank owns which nodes: rank r has those from starts[r] up to starts[r + 1].
struct Layout {
  std::vector<Id> starts;

  /// Each rank owns as many nodes as it says.
  static Layout by_counts(const Peers& peers, Index own);
  /// Cuts the nodes into runs of about equal cost. A node costs `node_cost`, and 1 more each time
  /// that one of the ranks' `mentions` names it.
  static Layout by_cost(const Peers& peers, Index nodes, double node_cost,
                        std::initializer_list<Buffer<Id>> mentions);

  [[nodiscard]] Index nodes() const { return starts.back(); }
  [[nodiscard]] Index size(int rank) const { return starts[rank + 1] - starts[rank]; }
  [[nodiscard]] int owner(Id node) const {
    return int(partition_point(0, std::ssize(starts) - 2,
                               [&](Index rank) { return starts[rank + 1] <= node; }));
  }
};

/// The way of some items to other ranks. Any number of values can follow it, in both directions.
class Route {
 public:
  /// Item i of `count` goes to the rank destination(i).
  template <class F>
  Route(const Peers& peers, Index count, const F& destination)
      : Route(peers, tabulate<Id>(peers.backend, count, destination)) {}

  /// Sends value(i) for each item. The values arrive by their sender, and then in their order.
  template <class T, class F>
  [[nodiscard]] Buffer<T> send(const F& value) const {
    const auto items = allocate<T>(peers_.backend, slot_.size());
    for (Index i = 0; i < slot_.size(); ++i) items[slot_[i]] = value(i);
    return peers_.exchange(items, sent_, received_);
  }
  /// Takes an answer for each item that arrived, and returns the answer to each item that was sent.
  template <class T>
  [[nodiscard]] Buffer<T> answer(const Buffer<T>& answers) const {
    return gather(peers_.backend, peers_.exchange(answers, received_, sent_), slot_);
  }
  /// How many items go to each rank, and how many come from each.
  [[nodiscard]] const std::vector<Index>& sent() const { return sent_; }
  [[nodiscard]] const std::vector<Index>& received() const { return received_; }

 private:
  Route(const Peers& peers, const Buffer<Id>& destinations);

  const Peers& peers_;
  std::vector<Index> sent_;
  std::vector<Index> received_;
  /// Each item's place among the items arranged by destination.
  Buffer<Id> slot_;
};

/// A list of nodes without its repeats.
struct Distinct {
  /// Increasing.
  Buffer<Id> nodes;
  /// The place in `nodes` of each item of the list.
  Buffer<Id> place;
};

Distinct find_distinct(Backend& backend, const Layout& layout, const Buffer<Id>& list);

/// value(node) for each node of a list, where only a node's owner can call value(). A node is asked
/// for once, however often the list has it.
template <class T, class F>
Buffer<T> look_up(const Peers& peers, const Layout& layout, const Buffer<Id>& list,
                  const F& value) {
  const Distinct distinct = find_distinct(peers.backend, layout, list);
  const Route route(peers, distinct.nodes.size(),
                    [&](Index i) { return layout.owner(distinct.nodes[i]); });
  const auto asked = route.send<Id>([&](Index i) { return distinct.nodes[i]; });
  const auto values =
      tabulate<T>(peers.backend, asked.size(), [&](Index i) { return value(asked[i]); });
  return gather(peers.backend, route.answer(values), distinct.place);
}

template <class T>
std::span<T> span_of(const Buffer<T>& values) {
  return {values.data(), std::size_t(values.size())};
}

/// The place of the first of the `sorted` values that is not below `value`.
template <class T>
Index place_in(const Buffer<T>& sorted, T value) {
  return partition_point(0, sorted.size(), [&](Index i) { return sorted[i] < value; });
}

}  // namespace goku::cpu::partition
