// The primal-dual method. Round r is a maximum flow along augmenting paths of cost r, so two rounds
// suffice: whatever is left then costs 3 a unit, by any route.

#include "analysis/curvature/transport.hpp"

#include <bit>

namespace goku::cpu {
namespace {

Key bit(Id sink) { return Key{1} << (sink % 64); }

}  // namespace

void Transport::reset(Id sources, Id sinks) {
  words_ = divide_up(sinks, 64);
  supply.resize(sources);
  demand.resize(sinks);
  within_one.resize(sources * words_);
  within_two.resize(sources * words_);
  source_parent_.resize(sources);
  sink_parent_.resize(sinks);
  head_.assign(sinks, kNone);
  shipments_.clear();
}

int Transport::cost(Id source, Id sink) const {
  const Index word = source * words_ + sink / 64;
  if ((within_one[word] & bit(sink)) != 0) return 1;
  return (within_two[word] & bit(sink)) != 0 ? 2 : 3;
}

Index Transport::solve() {
  Index total = 0;
  open_.assign(words_, 0);
  for (Id sink = 0; sink < std::ssize(demand); ++sink) {
    total += demand[sink];
    if (demand[sink] > 0) open_[sink / 64] |= bit(sink);
  }
  const Index at_one = saturate(within_one);
  if (at_one == total) return total;

  // The dual potentials rise by 1 on the sources and sinks that the remaining supply can reach. The
  // failed searches of the first round have marked exactly those as seen.
  tight_.resize(within_one.size());
  for (Id source = 0; source < std::ssize(supply); ++source) {
    for (Index w = 0, cell = source * words_; w < words_; ++w, ++cell) {
      tight_[cell] = seen_sources_[source] != 0
                         ? within_one[cell] | (within_two[cell] & ~seen_sinks_[w])
                         : within_one[cell] & ~seen_sinks_[w];
    }
  }
  const Index at_two = saturate(tight_);
  return 3 * total - 2 * at_one - at_two;
}

const std::vector<Transport::Shipment>& Transport::plan() {
  Id sink = 0;
  for (Id source = 0; source < std::ssize(supply); ++source) {
    while (supply[source] > 0) {
      while (demand[sink] == 0) ++sink;
      const Index amount = smaller(supply[source], demand[sink]);
      ship(source, sink, amount);
      supply[source] -= amount;
      demand[sink] -= amount;
    }
  }
  return shipments_;
}

/// Ships all that `arcs` allow, and returns how much that is.
Index Transport::saturate(const std::vector<Key>& arcs) {
  seen_sinks_.assign(words_, 0);
  seen_sources_.assign(supply.size(), 0);
  first_open_word_.assign(supply.size(), 0);
  Index total = 0;
  for (Id root = 0; root < std::ssize(supply); ++root) {
    while (supply[root] > 0 && seen_sources_[root] == 0) total += augment(arcs, root);
  }
  return total;
}

/// Searches breadth first from `root` for an open sink, and returns the amount shipped to it. No
/// open sink can ever be reached from what a failed search visited, so those marks are kept.
Index Transport::augment(const std::vector<Key>& arcs, Id root) {
  const auto open_sink = [&](Id source) {
    for (Id& w = first_open_word_[source]; w < words_; ++w) {
      const Key found = arcs[source * words_ + w] & open_[w];
      if (found != 0) return 64 * w + std::countr_zero(found);
    }
    return kNone;
  };
  if (const Id sink = open_sink(root); sink != kNone) return push(root, root, sink);

  seen_before_ = seen_sinks_;
  seen_sources_[root] = 1;
  queue_.assign(1, root);
  for (std::size_t i = 0; i < queue_.size(); ++i) {
    const Id from = queue_[i];
    for (Index w = 0; w < words_; ++w) {
      Key fresh = arcs[from * words_ + w] & ~seen_sinks_[w];
      seen_sinks_[w] |= fresh;
      for (; fresh != 0; fresh &= fresh - 1) {
        const Id full = Id(64 * w + std::countr_zero(fresh));
        sink_parent_[full] = from;
        for (Id* link = &head_[full]; *link != kNone;) {
          const Id s = *link;
          const Id source = shipments_[s].source;
          // A shipment whose amount has fallen to 0 is removed from the sink's list.
          if (shipments_[s].amount == 0) {
            *link = shipments_[s].next;
            continue;
          }
          link = &shipments_[s].next;
          if (seen_sources_[source] != 0) continue;
          source_parent_[source] = s;
          if (const Id sink = open_sink(source); sink != kNone) {
            for (const Id queued : queue_) seen_sources_[queued] = 0;
            seen_sinks_.swap(seen_before_);
            return push(root, source, sink);
          }
          seen_sources_[source] = 1;
          queue_.push_back(source);
        }
      }
    }
  }
  return 0;
}

/// Ships as much as possible from `root` along the search's path, which ends with source → sink.
Index Transport::push(Id root, Id source, Id sink) {
  Index amount = smaller(supply[root], demand[sink]);
  for (Id at = source; at != root;) {
    const Shipment& undone = shipments_[source_parent_[at]];
    amount = smaller(amount, undone.amount);
    at = sink_parent_[undone.sink];
  }
  supply[root] -= amount;
  demand[sink] -= amount;
  if (demand[sink] == 0) open_[sink / 64] &= ~bit(sink);
  ship(source, sink, amount);
  while (source != root) {
    Shipment& undone = shipments_[source_parent_[source]];
    undone.amount -= amount;
    source = sink_parent_[undone.sink];
    ship(source, undone.sink, amount);
  }
  return amount;
}

void Transport::ship(Id source, Id sink, Index amount) {
  for (Id s = head_[sink]; s != kNone; s = shipments_[s].next) {
    if (shipments_[s].source != source) continue;
    shipments_[s].amount += amount;
    return;
  }
  shipments_.push_back({source, sink, amount, head_[sink]});
  head_[sink] = Id(shipments_.size() - 1);
}

}  // namespace goku::cpu
