#include "backend/backend.hpp"

namespace goku::GOKU_BACKEND {

Buffer<Id> sequence(Backend& backend, Index count) {
  return tabulate<Id>(backend, count, [] GOKU_DEVICE(Index i) { return i; });
}

Buffer<Id> sort_positions(Backend& backend, Buffer<Key>& keys, int bits) {
  auto positions = sequence(backend, keys.size());
  backend.sort(keys, positions, bits);
  return positions;
}

Buffer<Id> smallest(Backend& backend, const Buffer<Key>& keys, Index count) {
  const Index size = keys.size();
  if (count >= size || count == 0) return sequence(backend, smaller(count, size));
  // Only the keys below a quantile of a sample, with a margin, usually need to be sorted.
  constexpr Index kSample = 1024;
  Buffer<Id> near;
  if (const Index rank = count * kSample / size + kSample / 16;
      size > 8 * kSample && rank < kSample / 2) {
    auto sample = tabulate<Key>(backend, kSample,
                                [=] GOKU_DEVICE(Index i) { return keys[i * size / kSample]; });
    sort_positions(backend, sample, 64);
    near = select(backend, size, [=] GOKU_DEVICE(Index i) { return keys[i] <= sample[rank]; });
  }
  if (near.size() < count) near = sequence(backend, size);
  auto sorted = gather(backend, keys, near);
  backend.sort(sorted, near, 64);
  return select(backend, size, [=] GOKU_DEVICE(Index i) {
    return keys[i] < sorted[count - 1] || (keys[i] == sorted[count - 1] && i <= near[count - 1]);
  });
}

Buffer<Id> places_in(Backend& backend, const Buffer<Id>& chosen, Index count) {
  const auto places = filled<Id>(backend, count, kNone);
  for_each(backend, chosen.size(), [=] GOKU_DEVICE(Index i) { places[chosen[i]] = Id(i); });
  return places;
}

Rows make_rows(Backend& backend, const Buffer<Index>& offsets) {
  const Index count = offsets.size() - 1;
  const auto cuts = [=] GOKU_DEVICE(Index row) -> Index {
    return offsets[row + 1] - offsets[row] > kLongRow ? Cut(offsets[row], offsets[row + 1]).count
                                                      : 0;
  };
  const Later<Index> begin(backend, offsets.slice(0, 1));
  const Later<Index> end(backend, offsets.slice(count, 1));
  const Sums total = sums(backend, count, [=] GOKU_DEVICE(Index row) {
    return Sums{double(cuts(row) > kMostUnfoldedSegments), double(cuts(row))};
  });
  Rows rows{count, end.get()[0] - begin.get()[0], offsets, {}, total.first > 0};
  if (total.second == 0) return rows;

  const auto first = partial_sums(backend, count, cuts);
  const auto segments = allocate<Segment>(backend, Index(total.second));
  for_each(backend, segments.size(), [=] GOKU_DEVICE(Index i) {
    const Index row = partition_point(0, count, [&](Index r) { return first[r + 1] <= i; });
    const Cut cut(rows.begin(row), rows.end(row));
    const Index start = rows.begin(row) + (i - first[row]) * cut.length;
    segments[i] = {row, start, smaller(start + cut.length, rows.end(row)),
                   cut.first_slot + i - first[row]};
  });
  rows.segments = segments;
  return rows;
}

}  // namespace goku::GOKU_BACKEND
