#include "linalg/direct/peeling.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

namespace goku::cpu {
namespace {

/// A step scans its neighbours' lists, so a hub's list would be scanned once for each leaf. A node
/// whose list grows longer than this counts as a hub from then on: its list is only appended to,
/// and is cleaned at the end.
constexpr Id kLongestScanned = 48;
/// A round of a degree above kMostAlwaysPeeled runs only if it removes at least one in
/// kNodesPerStep of the remaining nodes. A smaller round saves AMD no time, and on a lattice it
/// settles ties that AMD would break with less fill.
constexpr int kMostAlwaysPeeled = 4;
constexpr Index kNodesPerStep = 100;
/// Peeling stops at this many edges or arcs, so that their numbers, and AMD's, fit in 32 bits.
constexpr Index kMostPeelingItems = INT32_MAX / 8;

/// This many steps take about as long as a load from memory.
constexpr Index kFetchAhead = 3;

/// An array that grows at its end. It is in the backend's memory, whose pages are mapped already.
template <class T>
class GrowingArray {
 public:
  GrowingArray(Backend& backend, Index capacity)
      : backend_(backend), items_(allocate<T>(backend, capacity)) {}

  /// Adds `count` unset items, and returns the index of the first. Earlier pointers may go stale.
  Index extend(Index count) {
    if (size_ + count > items_.size()) [[unlikely]] {
      reserve(size_ + size_ / 2 + count);
    }
    return std::exchange(size_, size_ + count);
  }
  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] T* at(Index i) const { return items_.data() + i; }
  /// The items, in a block with no room to spare.
  [[nodiscard]] Buffer<T> items() {
    reserve(size_);
    return items_;
  }

 private:
  [[gnu::noinline]] void reserve(Index capacity) {
    const auto more = allocate<T>(backend_, capacity);
    std::copy_n(items_.data(), size_, more.data());
    items_ = more;
  }

  Backend& backend_;
  Buffer<T> items_;
  Index size_ = 0;
};

class Peeler {
 public:
  Peeler(Backend& backend, const Adjacency& graph, std::span<const Id> nodes, const Id* place)
      : backend_(backend),
        n_(std::ssize(nodes)),
        edges_(graph.rows.entries / 2),
        lists_(allocate<List>(backend, n_)),
        row_(allocate<Id>(backend, n_)),
        stacks_(allocate<Id>(backend, (kNoStack + 1) * (n_ + 1))),
        pool_(backend, graph.rows.entries + 6 * n_),
        arcs_(backend, 3 * n_),
        pairs_(backend, 3 * n_) {
    for (int degree = 0; degree <= kNoStack; ++degree) top_[degree] = bottom(degree);
    for (Index i = 0; i < n_; ++i) {
      prefetch_rows(graph, nodes.data(), i, n_);
      __builtin_prefetch(graph.edge.data() + graph.rows.begin(nodes[smaller(i + 8, n_ - 1)]));
      const Index length = graph.rows.length(nodes[i]);
      // A node of degree 2 or less leaves before its list can grow.
      const Index capacity = length > 2 ? length + 1 : length;
      const Index begin = pool_.extend(capacity);
      Arc* to = pool_.at(begin);
      for (Index arc = graph.rows.begin(nodes[i]); arc < graph.rows.end(nodes[i]); ++arc) {
        *to = {place[graph.neighbour[arc]], graph.edge[arc]};
        to += Index(to->node < n_);
      }
      lists_[i] = {Id(begin), 1 << kNoStack, Id(to - pool_.at(begin)), Id(capacity)};
    }
    for (Index i = n_ - 1; i >= 0; --i) push(Id(i));
  }

  Peeled run(int most_degree) {
    for (int degree = 0; degree <= most_degree;) {
      if (!is_worth_a_round(degree)) {
        ++degree;
        continue;
      }
      with_constant_degree(degree, [&](auto constant) { run_round<constant()>(); });
      degree = 0;
    }
    const Peeling record{std::move(rounds_), steps_, arcs_.items(), pairs_.items(), edges_};
    return {record, take_core(), row_};
  }

 private:
  /// The index of a dummy stack for the nodes whose degree is too high. That stack never grows.
  static constexpr int kNoStack = kMostPeeledDegree + 1;
  /// The list length that marks an eliminated node.
  static constexpr Id kGone = -1;

  /// A node's arcs in the pool. Four of these share a cache line.
  struct List {
    Id begin;
    /// A bit for each stack that holds the node.
    int stacks;
    Id length;
    Id capacity;
  };

  [[nodiscard]] Id* bottom(int degree) const { return &stacks_[degree * (n_ + 1)]; }

  /// Puts a node on the stack of its degree, with no branch to mispredict.
  void push(Id u) {
    const int degree = smaller<int>(lists_[u].length, kNoStack);
    *top_[degree] = u;
    top_[degree] += ~lists_[u].stacks >> degree & 1;
    lists_[u].stacks |= 1 << degree;
  }

  /// Drops from a stack the nodes whose degree has changed, and decides whether the remaining nodes
  /// are worth a round.
  bool is_worth_a_round(int degree) {
    Id* kept = bottom(degree);
    for (const Id u : std::span(bottom(degree), top_[degree])) {
      const int stays = int(lists_[u].length == degree);
      lists_[u].stacks ^= (1 - stays) << degree;
      *kept = u;
      kept += stays;
    }
    top_[degree] = kept;
    const Index count = kept - bottom(degree);
    return count > (degree > kMostAlwaysPeeled ? (n_ - steps_) / kNodesPerStep : 0);
  }

  /// Empties one stack. The steps of a round take the same branches, here and in the arithmetic.
  template <int Degree>
  void run_round() {
    const Index before = steps_;
    while (top_[Degree] != bottom(Degree)) {
      const Id u = *--top_[Degree];
      if (top_[Degree] - bottom(Degree) >= 4 * kFetchAhead) prefetch<Degree>(top_[Degree]);
      lists_[u].stacks &= ~(1 << Degree);
      if (lists_[u].length == Degree && larger(edges_, pool_.size()) < kMostPeelingItems)
        take_step<Degree>(u);
    }
    if (steps_ > before) rounds_.push_back({Degree, Id(steps_ - before)});
  }

  /// A step follows a chain of four loads, each of which misses the cache on a large graph. This
  /// starts each load for a node further down the stack, when the load before it has arrived.
  template <int Degree>
  [[gnu::always_inline]] void prefetch(const Id* top) const {
    const auto list = [&](int stage) -> const List& { return lists_[top[-stage * kFetchAhead]]; };
    __builtin_prefetch(&list(4));
    __builtin_prefetch(pool_.at(list(3).begin));
    for (int i = 0; i < Degree && list(2).length == Degree; ++i)
      __builtin_prefetch(&lists_[pool_.at(list(2).begin)[i].node]);
    for (int i = 0; i < Degree && list(1).length == Degree; ++i)
      __builtin_prefetch(pool_.at(lists_[pool_.at(list(1).begin)[i].node].begin));
  }

  template <int Degree>
  void take_step(Id u) {
    std::array<Arc, Degree> own;
    std::ranges::copy_n(pool_.at(lists_[u].begin), Degree, own.begin());
    std::ranges::copy(own, arcs_.at(arcs_.extend(Degree)));
    Id* pair = pairs_.at(pairs_.extend(Degree * (Degree - 1) / 2));
    lists_[u].length = kGone;
    row_[u] = Id(steps_++);

    // joined[i][j] is the edge from neighbour i to neighbour j, if i's list was scanned.
    std::array<std::array<Id, Degree>, Degree> joined;
    GOKU_UNROLL
    for (int i = 0; i < Degree; ++i) {
      joined[i].fill(kNone);
      List& list = lists_[own[i].node];
      if (list.length > kLongestScanned) continue;
      Arc* const arcs = pool_.at(list.begin);
      Id to_u = 0;
      for (Id k = 0, length = list.length; k < length; ++k) {
        const Arc arc = arcs[k];
        to_u = arc.node == u ? k : to_u;
        GOKU_UNROLL
        for (int j = 0; j < Degree; ++j) {
          if (j != i) joined[i][j] = arc.node == own[j].node ? arc.edge : joined[i][j];
        }
      }
      arcs[to_u] = arcs[--list.length];
    }
    GOKU_UNROLL
    for (int i = 1; i < Degree; ++i) {
      GOKU_UNROLL
      for (int j = 0; j < i; ++j) {
        Id edge = larger(joined[i][j], joined[j][i]);
        if (edge == kNone) {
          edge = Id(edges_++);
          append(own[i].node, {own[j].node, edge});
          append(own[j].node, {own[i].node, edge});
        }
        *pair++ = edge;
      }
    }
    for (const Arc arc : own) push(arc.node);
  }

  void append(Id u, Arc arc) {
    List& list = lists_[u];
    if (list.length == list.capacity) {
      list.capacity = 2 * list.length + 2;
      const Index begin = pool_.extend(list.capacity);
      std::copy_n(pool_.at(list.begin), list.length, pool_.at(begin));
      list.begin = Id(begin);
    }
    pool_.at(list.begin)[list.length++] = arc;
  }

  /// Numbers the nodes that are left, and drops the hubs' arcs to the others.
  Core take_core() {
    const auto nodes = allocate<Id>(backend_, n_ - steps_);
    Index arcs = 0;
    for (Index u = 0, count = 0; u < n_; ++u) {
      if (lists_[u].length == kGone) continue;
      row_[nodes[count] = Id(u)] = Id(steps_ + count);
      arcs += lists_[u].length;
      ++count;
    }
    const Core core{filled<Index>(backend_, nodes.size() + 1, 0), allocate<Arc>(backend_, arcs)};
    for (Index i = 0, end = 0; i < nodes.size(); core.offsets[++i] = end) {
      __builtin_prefetch(pool_.at(lists_[nodes[smaller(i + 8, nodes.size() - 1)]].begin));
      const List list = lists_[nodes[i]];
      for (const Arc arc : std::span(pool_.at(list.begin), list.length)) {
        core.all_arcs[end] = {Id(row_[arc.node] - steps_), arc.edge};
        end += Index(row_[arc.node] >= steps_);
      }
    }
    return core;
  }

  Backend& backend_;
  Index n_;
  Index edges_;
  Index steps_ = 0;
  Buffer<List> lists_;
  Buffer<Id> row_;
  /// For each degree, the nodes that have had it since its last round.
  Buffer<Id> stacks_;
  std::array<Id*, kNoStack + 1> top_{};
  GrowingArray<Arc> pool_;
  GrowingArray<Arc> arcs_;
  GrowingArray<Id> pairs_;
  std::vector<Peeling::Round> rounds_;
};

}  // namespace

Peeled peel(Backend& backend, const Adjacency& graph, std::span<const Id> nodes, const Id* place,
            int most_degree) {
  return Peeler(backend, graph, nodes, place).run(most_degree);
}

}  // namespace goku::cpu
