// Items arranged by label, by way of a sort.

#include "backend/backend.hpp"

namespace goku::cuda {

namespace {

/// Finds where each label starts, by binary search. Neighbouring threads search along nearly the
/// same path, so the cache holds that path.
template <class Label>
Buffer<Index> starts_of_labels(Backend& backend, const Buffer<Label>& sorted, Index count) {
  return tabulate<Index>(backend, count + 1, [=] GOKU_DEVICE(Index label) {
    return partition_point(0, sorted.size(), [&](Index i) { return Index(sorted[i]) < label; });
  });
}

}  // namespace

Buffer<Index> run_offsets(Backend& backend, const Buffer<Id>& sorted_labels, Index count) {
  return starts_of_labels(backend, sorted_labels, count);
}

Groups group_by(Backend& backend, const Buffer<Id>& labels, Index count) {
  auto members = allocate<Id>(backend, labels.size());
  auto keys = tabulate<Key>(backend, labels.size(),
                            [=] GOKU_DEVICE(Index i) { return labels[members[i] = Id(i)]; });
  backend.sort(keys, members, bits_below(count));
  return {starts_of_labels(backend, keys, count), members};
}

}  // namespace goku::cuda
