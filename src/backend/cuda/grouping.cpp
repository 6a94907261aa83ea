// Items arranged by label, by way of a sort.

#include "backend/backend.hpp"

namespace goku::cuda {

Buffer<Index> run_offsets(Backend& backend, const Buffer<Id>& sorted_labels, Index count) {
  // Each run writes its length in two halves, so that no thread walks a run or a gap.
  const Index items = sorted_labels.size();
  const auto offsets = filled<Index>(backend, count + 1, 0);
  for_each(backend, items, [=] GOKU_DEVICE(Index i) {
    if (i + 1 == items || sorted_labels[i + 1] != sorted_labels[i]) {
      offsets[sorted_labels[i]] = i + 1;
    }
  });
  for_each(backend, items, [=] GOKU_DEVICE(Index i) {
    if (i > 0 && sorted_labels[i - 1] != sorted_labels[i]) offsets[sorted_labels[i]] -= i;
  });
  backend.exclusive_scan(offsets);
  return offsets;
}

Groups group_by(Backend& backend, const Buffer<Id>& labels, Index count) {
  auto keys = tabulate<Key>(backend, labels.size(), [=] GOKU_DEVICE(Index i) { return labels[i]; });
  const auto members = sort_positions(backend, keys, bits_below(count));
  const auto sorted =
      tabulate<Id>(backend, keys.size(), [=] GOKU_DEVICE(Index i) { return keys[i]; });
  return {run_offsets(backend, sorted, count), members};
}

}  // namespace goku::cuda
