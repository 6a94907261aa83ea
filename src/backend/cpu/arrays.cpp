// Scan and select. Each splits its input among threads, counts, and then writes.

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "backend/backend.hpp"

namespace goku::cpu {

void Backend::exclusive_scan(const Buffer<Index>& values) const {
  const Index parts = threads_for(values.size() / 4);
  Index* data = values.data();
  std::vector<Index> before(parts);
  split(values.size(), parts, [&](Index part, Index begin, Index end) {
    if (part + 1 < parts) before[part + 1] = std::reduce(data + begin, data + end);
  });
  std::partial_sum(before.begin(), before.end(), before.begin());
  split(values.size(), parts, [&](Index part, Index begin, Index end) {
    Index total = before[part];
    for (Index i = begin; i < end; ++i) total += std::exchange(data[i], total);
  });
}

Buffer<Id> Backend::select(const Buffer<std::uint8_t>& flags) const {
  const Index parts = threads_for(flags.size() / 4);
  const std::uint8_t* set = flags.data();
  std::vector<Index> before(parts + 1);
  split(flags.size(), parts, [&](Index part, Index begin, Index end) {
    before[part + 1] = end - begin - std::count(set + begin, set + end, std::uint8_t{0});
  });
  std::partial_sum(before.begin(), before.end(), before.begin());
  const Buffer<Id> chosen(allocate(before.back() * sizeof(Id)), before.back());
  split(flags.size(), parts, [&](Index part, Index begin, Index) {
    // Writes every position and advances past the chosen ones: no branch to mispredict.
    for (Index i = begin, out = before[part]; out < before[part + 1]; ++i) {
      chosen[out] = Id(i);
      out += set[i] != 0 ? 1 : 0;
    }
  });
  return chosen;
}

}  // namespace goku::cpu
