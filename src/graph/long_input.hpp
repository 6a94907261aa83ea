#pragma once

// Graphs that list more entries than an Id can number. An `edge_index` lists each edge in both
// directions, and so passes that limit while its distinct edges are still well within it.

#include <vector>

#include "graph/input.hpp"

namespace goku::GOKU_BACKEND {

/// The arrays end to end. Each is freed once it has been copied.
template <class T>
Buffer<T> concatenate(Backend& backend, std::vector<Buffer<T>> parts) {
  if (parts.size() == 1) return parts[0];
  Index total = 0;
  for (const Buffer<T>& part : parts) total += part.size();
  const auto out = allocate<T>(backend, total);
  Index first = 0;
  for (Buffer<T>& next : parts) {
    const Buffer<T> part = std::exchange(next, {});
    for_each(backend, part.size(), [=] GOKU_DEVICE(Index i) { out[first + i] = part[i]; });
    first += part.size();
  }
  return out;
}

/// Like select(), for a `count` of any size.
template <class F>
Buffer<Index> select_positions(Backend& backend, Index count, const F& holds) {
  std::vector<Buffer<Index>> parts;
  for (Index first = 0; first < count; first += kMostEntriesAtOnce) {
    const auto found = select(backend, smaller(kMostEntriesAtOnce, count - first),
                              [=] GOKU_DEVICE(Index i) { return holds(first + i); });
    parts.push_back(tabulate<Index>(backend, found.size(),
                                    [=] GOKU_DEVICE(Index i) { return first + found[i]; }));
  }
  return concatenate(backend, std::move(parts));
}

/// What read_at_once() gives, found for a range of the nodes at a time. An entry belongs to the
/// range of its smaller node, so all the entries of an edge are merged together, and the ranges'
/// edges follow each other in sorted order. `view` must have `sources`.
InputGraph read_in_chunks(Backend& backend, const LocalView& view, bool can_be_lean);

}  // namespace goku::GOKU_BACKEND
