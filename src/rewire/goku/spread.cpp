#include "rewire/goku/spread.hpp"

#include <cstdint>

#include "rewire/goku/formulas.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// The candidates, and what has been taken of them.
struct Choice {
  PairCode code;
  Buffer<Key> pairs;
  Room room;
  Buffer<std::uint8_t> taken;

  [[nodiscard]] GOKU_DEVICE Id end(Index pair, Index side) const {
    return side == 0 ? code.low(pairs[pair]) : code.high(pairs[pair]);
  }
};

/// Flags the pairs that would be accepted by going through `ordered` one by one. A pair is accepted
/// if, at each end, fewer earlier pairs were accepted than the end has room for. A GPU updates all
/// flags in rounds until none changes. Each round settles at least the next pair, and if the order
/// is random a few rounds settle all pairs.
Buffer<std::uint8_t> accept_in_order(Backend& backend, const Choice& choice,
                                     const Buffer<Id>& ordered) {
#ifdef GOKU_BACKEND_CPU
  // On a CPU, one serial pass is quicker than the parallel rounds.
  const auto gain = filled<Id>(backend, choice.room.gain.size(), 0);
  const auto accepted = allocate<std::uint8_t>(backend, ordered.size());
  for (Index k = 0; k < ordered.size(); ++k) {
    const Id u = choice.end(ordered[k], 0);
    const Id v = choice.end(ordered[k], 1);
    accepted[k] = gain[u] < choice.room.of(u) && gain[v] < choice.room.of(v) ? 1 : 0;
    gain[u] += accepted[k];
    gain[v] += accepted[k];
  }
#else
  const Index ends = 2 * ordered.size();
  auto nodes = tabulate<Key>(
      backend, ends, [=] GOKU_DEVICE(Index i) { return choice.end(ordered[i / 2], i % 2); });
  const auto by_node = sort_positions(backend, nodes, choice.code.node_bits);
  const auto place = places_in(backend, by_node, ends);
  const auto first = run_offsets(
      backend, tabulate<Id>(backend, ends, [=] GOKU_DEVICE(Index i) { return nodes[i]; }),
      choice.room.gain.size());
  const auto accepted = filled<std::uint8_t>(backend, ordered.size(), 1);
  for (double changes = 1; changes > 0;) {
    const auto before =
        partial_sums(backend, ends, [=] GOKU_DEVICE(Index i) { return accepted[by_node[i] / 2]; });
    changes = sum(backend, ordered.size(), [=] GOKU_DEVICE(Index k) {
      const auto fits = [&](Index i) {
        const Id u = Id(nodes[place[i]]);
        return before[place[i]] - before[first[u]] < choice.room.of(u);
      };
      const std::uint8_t was = accepted[k];
      accepted[k] = fits(2 * k) && fits(2 * k + 1) ? 1 : 0;
      return accepted[k] != was;
    });
  }
#endif
  return accepted;
}

/// Looks at the `batch` pairs of least key whose ends still have room, and takes up to `wanted` of
/// them. Returns how many it took.
Index take_batch(Backend& backend, const Choice& choice, const Buffer<Key>& keys, Index batch,
                 Index wanted) {
  const auto open = select(backend, keys.size(), [=] GOKU_DEVICE(Index i) {
    return keys[i] != kNeverChosen && choice.taken[i] == 0 &&
           choice.room.of(choice.end(i, 0)) > 0 && choice.room.of(choice.end(i, 1)) > 0;
  });
  if (open.empty()) return 0;
  auto ordered = gather(backend, open, smallest(backend, gather(backend, keys, open), batch));
  auto ordered_keys = gather(backend, keys, ordered);
  backend.sort(ordered_keys, ordered, 63);
  const auto accepted = backend.select(accept_in_order(backend, choice, ordered));
  const Index count = smaller(wanted, accepted.size());
  for_each(backend, count, [=] GOKU_DEVICE(Index k) {
    const Id pair = ordered[accepted[k]];
    choice.taken[pair] = 1;
    atomic_add(choice.room.gain[choice.end(pair, 0)], Id{1});
    atomic_add(choice.room.gain[choice.end(pair, 1)], Id{1});
  });
  return count;
}

}  // namespace

Buffer<Id> choose_spread(Backend& backend, const Room& room, const Buffer<Key>& pairs,
                         const Buffer<Key>& keys, Index wanted) {
  const Choice choice{PairCode(room.gain.size()), pairs, room,
                      filled<std::uint8_t>(backend, pairs.size(), 0)};
  // The size of a batch does not change the result. A batch of this size usually holds enough pairs
  // that fit.
  const Index batch = 2 * wanted;
  for (Index taken = 1; wanted > 0 && taken > 0; wanted -= taken) {
    taken = take_batch(backend, choice, keys, batch, wanted);
  }
  return backend.select(choice.taken);
}

}  // namespace goku::GOKU_BACKEND
