#include "rewire/goku/picker.hpp"

#include <cmath>

namespace goku::GOKU_BACKEND {

Picker make_picker(Backend& backend, const Buffer<double>& propensity) {
  const Index n = propensity.size();
  const auto all =
      sums_on_device(backend, n, [=] GOKU_DEVICE(Index i) { return Sums{propensity[i]}; });
  const auto sums = partial_sums(backend, n, [=] GOKU_DEVICE(Index i) {
    return all[0].first > 0 ? std::ceil(propensity[i] * (0x1p52 / all[0].first)) : 0;
  });
  const Index total = fetch(backend, sums, n);
  if (total == 0) return {sums};
  const int shift = 52 - bits_below(n / 2);
  // An item's label is the last entry of the table that the item's range of the sums reaches.
  const auto label = tabulate<Id>(
      backend, n, [=] GOKU_DEVICE(Index i) { return larger<Index>(sums[i + 1] - 1, 0) >> shift; });
  return {sums, total, shift, run_offsets(backend, label, (total >> shift) + 1)};
}

// The table and the sums are read in separate passes: a search whose length waits for a cache miss
// would keep the CPU from starting the next ones.
Buffer<Id> pick_nodes(Backend& backend, const Picker& picker, const Buffer<Id>& members,
                      const Buffer<Index>& targets) {
  const auto ends = allocate<Id>(backend, targets.size());
  const auto places = tabulate<Id>(backend, targets.size(), [=] GOKU_DEVICE(Index i) {
    ends[i] = Id(picker.start[(targets[i] >> picker.shift) + 1]);
    return picker.start[targets[i] >> picker.shift];
  });
  for_each(backend, targets.size(), [=] GOKU_DEVICE(Index i) {
    places[i] = Id(partition_point(places[i], ends[i],
                                   [&](Index k) { return picker.sums[k + 1] <= targets[i]; }));
  });
  return gather(backend, members, places);
}

}  // namespace goku::GOKU_BACKEND
