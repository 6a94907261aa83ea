// Items arranged by label, by counting.

#include <algorithm>
#include <utility>

#include "backend/backend.hpp"

namespace goku::cpu {

Buffer<Index> run_offsets(Backend& backend, const Buffer<Id>& sorted_labels, Index count) {
  const auto offsets = allocate<Index>(backend, count + 1);
  const Id* label = sorted_labels.data();
  const Id* last = label + sorted_labels.size();
  Index* ends = offsets.data() + 1;
  offsets[0] = 0;
  Backend::split(count, backend.threads_for(sorted_labels.size() + count),
                 [&](Index, Index low, Index high) {
                   const Index begin = std::lower_bound(label, last, low) - label;
                   const Index end = std::lower_bound(label, last, high) - label;
                   // Every item writes the end of its run, and the run's last item writes last. So
                   // the loop needs no branch to find where a run ends.
                   std::fill(ends + low, ends + high, 0);
                   for (Index i = begin; i < end; ++i) ends[label[i]] = i + 1;
                   for (Index k = low, reached = begin; k < high; ++k)
                     ends[k] = reached = std::max(reached, ends[k]);
                 });
  return offsets;
}

Groups group_by(Backend& backend, const Buffer<Id>& labels, Index count) {
  // Each part of the items needs its own array of counts, so the parts are limited to as many as
  // repay the cost of those arrays.
  const Index items = labels.size();
  const Index parts = smaller(backend.threads_for(items), 2 + 4 * items / (count + 1));
  const Index stride = count + 16;
  const auto next = allocate<Id>(backend, parts * stride);
  const Id* label = labels.data();
  Backend::split(items, parts, [&](Index part, Index begin, Index end) {
    Id* own = next.data() + part * stride;
    std::fill_n(own, count, 0);
    for (Index i = begin; i < end; ++i) ++own[label[i]];
  });
  const auto offsets = partial_sums(backend, count, [&](Index k) {
    Id size = 0;
    for (Index part = 0; part < parts; ++part) size += std::exchange(next[part * stride + k], size);
    return size;
  });
  const auto members = allocate<Id>(backend, items);
  Backend::split(items, parts, [&](Index part, Index begin, Index end) {
    Id* own = next.data() + part * stride;
    for (Index k = 0; k < count; ++k) own[k] += Id(offsets[k]);
    for (Index i = begin; i < end; ++i) members[own[label[i]]++] = Id(i);
  });
  return {offsets, members};
}

}  // namespace goku::cpu
