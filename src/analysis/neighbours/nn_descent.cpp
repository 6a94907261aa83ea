// NN-descent: a neighbour's neighbour is likely to be a neighbour. A node's circle holds the nodes
// that it lists and the nodes that list it. Each round compares the pairs within every circle. All
// contention is settled by atomic maxima, so the result does not depend on the order of threads.

#include "analysis/neighbours/neighbours.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// Marks a key that has not yet been in a round.
constexpr Key kFresh = 1;
constexpr int kMostRounds = 30;
/// The lists have settled when a round changes at most this share of their entries.
constexpr double kSettled = 0.005;

/// A few slots for each node, to hold the keys offered to it. Of the keys that hash to one slot,
/// the greatest stays.
struct Inbox {
  Index slots;
  Buffer<Key> keys;

  GOKU_DEVICE void post(Index u, Index from, int round, Key key) const {
    const auto hash = scramble(std::uint32_t(from) + 0x9E3779B9U * std::uint32_t(u + round));
    atomic_max(keys[u * slots + Index(Key(hash) * Key(slots) >> 32)], key);
  }
};

/// Moves the inbox into the lists, and counts the keys that got in.
double collect(Backend& backend, const Neighbours& lists, const Inbox& inbox, Index nodes) {
  return sum(backend, nodes, [=] GOKU_DEVICE(Index u) {
    for (Index slot = u * inbox.slots; slot < (u + 1) * inbox.slots; ++slot) {
      if (inbox.keys[slot] != 0) lists.insert(u, inbox.keys[slot] | kFresh);
      inbox.keys[slot] = 0;
    }
    int fresh = 0;
    for (int i = 0; i < lists.width; ++i) fresh += int(lists.at(u, i) & kFresh);
    return fresh;
  });
}

/// Each node's circle, in 2·width cells: first its own list, and then some of the nodes that list
/// it. A cell holds kNone, or 2·node plus 1 if the key is fresh.
Buffer<Index> gather_circles(Backend& backend, const Neighbours& lists, const Inbox& inbox,
                             int round) {
  const Index width = lists.width;
  const Inbox listers{width, inbox.keys};
  const auto circles = allocate<Index>(backend, 2 * lists.keys.size());
  for_each(backend, lists.keys.size(), [=] GOKU_DEVICE(Index i) {
    const Index u = i / width;
    const Key key = lists.keys[i];
    circles[i + u * width] = kNone;
    if (key == 0) return;
    const Index v = lists.code.node(u, key);
    circles[i + u * width] = 2 * v + Index(key & kFresh);
    // A fresh key wins a slot over an old one, since only fresh keys bring new pairs.
    listers.post(v, u, round,
                 (key & kFresh) << 63 | lists.code.pack(v, u, NeighbourCode::grade(key)));
    lists.keys[i] = key & ~kFresh;
  });
  for_each(backend, lists.keys.size(), [=] GOKU_DEVICE(Index i) {
    const Index u = i / width;
    const Key key = listers.keys[i];
    listers.keys[i] = 0;
    const Index place =
        partition_point(0, width - 1, [&](Index k) { return lists.at(u, k) > key << 1 >> 1; });
    const bool own = lists.at(u, place) == key << 1 >> 1;
    circles[i + (u + 1) * width] =
        key == 0 || own ? Index{kNone} : 2 * Index{lists.code.node(u, key)} + Index(key >> 63);
  });
  return circles;
}

}  // namespace

void descend(Backend& backend, const Points& points, const Components& components,
             const Neighbours& lists, Key seed) {
  const Index n = points.rows.count;
  const Index width = lists.width;
  // The inbox has twice the lists' width, since nodes that are already listed take up slots too.
  const Inbox inbox{2 * width, filled<Key>(backend, 2 * n * width, 0)};
  const Random random{seed, Purpose::descent, lists.width};
  for_each(backend, n, [=] GOKU_DEVICE(Index u) {
    const Id c = components.of[u];
    for (Index i = 0; i < width; ++i) {
      if (lists.at(u, i) != 0) lists.at(u, i) |= kFresh;
    }
    for (Index i = 0; i < smaller(width, components.size(c)); ++i) {
      const Key size = components.size(c);
      const Index pick = size <= Key(width) ? i : Index(random.bits(Key(u), i).low % size);
      const Id v = components.members[components.rows.begin(c) + pick];
      if (v != u) lists.insert(u, lists.code.pack(u, v, to_grade(points.cosine(u, v))) | kFresh);
    }
  });
  for (int round = 0; round < kMostRounds; ++round) {
    backend.progress.tick();
    const auto circles = gather_circles(backend, lists, inbox, round);
    const auto farthest =
        tabulate<Key>(backend, n, [=] GOKU_DEVICE(Index u) { return lists.at(u, width - 1); });
    for_each(backend, circles.size(), [=] GOKU_DEVICE(Index i) {
      if (circles[i] == kNone || circles[i] % 2 == 0) return;
      const Index u = circles[i] / 2;
      const Index first = i - i % (2 * width);
      const auto offer = [&](Index to, Index from, Key grade) {
        if (grade < NeighbourCode::grade(farthest[to])) return;
        inbox.post(to, from, round, lists.code.pack(to, from, grade));
      };
      for (Index k = first; k < first + 2 * width; ++k) {
        // A pair of two fresh nodes is compared only once, from the later of their cells.
        if (circles[k] == kNone || (circles[k] % 2 == 1 && k >= i) || circles[k] / 2 == u) continue;
        const Key grade = to_grade(points.cosine(u, circles[k] / 2));
        offer(u, circles[k] / 2, grade);
        offer(circles[k] / 2, u, grade);
      }
    });
    if (collect(backend, lists, inbox, n) <= kSettled * double(n * width)) return;
  }
}

}  // namespace goku::GOKU_BACKEND
