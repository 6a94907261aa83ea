// A stable radix sort from the highest digit down. After one pass over memory each bucket is in
// cache, and digits that the keys share, or that they need not reach, cost nothing.

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>
#include <vector>

#include "backend/backend.hpp"

namespace goku::cpu {
namespace {

constexpr int kWidestDigit = 11;
constexpr Index kFewItems = 32;

struct Items {
  Key* keys;
  Id* values;

  [[nodiscard]] Items from(Index first) const { return {keys + first, values + first}; }
};

/// A range to sort, the same range of the other array, and where the result belongs.
struct Task {
  Items in;
  Items spare;
  Index count;
  bool ends_in_spare;

  [[nodiscard]] Items out() const { return ends_in_spare ? spare : in; }
  /// The task that sorts one bucket, after the items have been scattered into `spare`.
  [[nodiscard]] Task part(Index begin, Index end) const {
    return {spare.from(begin), in.from(begin), end - begin, !ends_in_spare};
  }
};

/// The highest bits in which keys differ, enough for about one key in each bucket.
struct Digit {
  int shift;
  Index buckets;

  Digit(Key differing, Index count) {
    const auto top = static_cast<int>(std::bit_width(differing));
    const int width = std::min({top, bits_below(count), kWidestDigit});
    shift = top - width;
    buckets = Index{1} << width;
  }
  Key operator()(Key key) const { return (key >> shift) & Key(buckets - 1); }
};

Key differing_bits(const Key* keys, Index begin, Index end) {
  Key bits = 0;
  for (Index i = begin; i < end; ++i) bits |= keys[i] ^ keys[0];
  return bits;
}

/// `from` and `to` may be the same.
void insertion_sort(Items from, Items to, Index count) {
  for (Index i = 0; i < count; ++i) {
    const Key key = from.keys[i];
    const Id value = from.values[i];
    Index j = i;
    for (; j > 0 && to.keys[j - 1] > key; --j) {
      to.keys[j] = to.keys[j - 1];
      to.values[j] = to.values[j - 1];
    }
    to.keys[j] = key;
    to.values[j] = value;
  }
}

void count_digits(const Task& task, Digit digit, Index begin, Index end, std::uint32_t* counts) {
  for (Index i = begin; i < end; ++i) ++counts[digit(task.in.keys[i])];
}

void scatter(const Task& task, Digit digit, Index begin, Index end, std::uint32_t* next) {
  const Items in = task.in;
  const Items out = task.spare;
  for (Index i = begin; i < end; ++i) {
    const std::uint32_t to = next[digit(in.keys[i])]++;
    out.keys[to] = in.keys[i];
    out.values[to] = in.values[i];
  }
}

void sort_serially(const Task& task) {
  const Key differing = task.count > kFewItems ? differing_bits(task.in.keys, 0, task.count) : 0;
  if (differing == 0) return insertion_sort(task.in, task.out(), task.count);
  const Digit digit(differing, task.count);
  std::array<std::uint32_t, 1U << kWidestDigit> ends;
  std::fill_n(ends.begin(), digit.buckets, 0);
  count_digits(task, digit, 0, task.count, ends.data());
  std::uint32_t total = 0;
  for (Index bucket = 0; bucket < digit.buckets; ++bucket)
    total += std::exchange(ends[bucket], total);
  scatter(task, digit, 0, task.count, ends.data());
  // One insertion sort finishes a whole run of small buckets.
  Index finished = 0;
  for (Index bucket = 0, begin = 0; bucket < digit.buckets && digit.shift > 0;
       begin = ends[bucket++]) {
    if (ends[bucket] - begin <= kFewItems) continue;
    insertion_sort(task.spare.from(finished), task.out().from(finished), begin - finished);
    sort_serially(task.part(begin, ends[bucket]));
    finished = ends[bucket];
  }
  insertion_sort(task.spare.from(finished), task.out().from(finished), task.count - finished);
}

/// Splits the task with all threads, until no part has more than `most` items that differ.
void split_in_parallel(const Task& task, Index threads, Index most, std::vector<Task>& parts) {
  std::vector<Key> differing(threads);
  if (task.count > most) {
    Backend::split(task.count, threads, [&](Index part, Index begin, Index end) {
      differing[part] = differing_bits(task.in.keys, begin, end);
    });
  }
  const Key bits = std::reduce(differing.begin(), differing.end(), Key{0}, std::bit_or());
  if (bits == 0) return parts.push_back(task);

  const Digit digit(bits, task.count);
  std::vector<std::uint32_t> next(threads * digit.buckets);
  Backend::split(task.count, threads, [&](Index part, Index begin, Index end) {
    count_digits(task, digit, begin, end, &next[part * digit.buckets]);
  });
  std::uint32_t total = 0;
  for (Index bucket = 0; bucket < digit.buckets; ++bucket) {
    for (Index part = 0; part < threads; ++part)
      total += std::exchange(next[part * digit.buckets + bucket], total);
  }
  Backend::split(task.count, threads, [&](Index part, Index begin, Index end) {
    scatter(task, digit, begin, end, &next[part * digit.buckets]);
  });
  const std::uint32_t* ends = &next[(threads - 1) * digit.buckets];
  for (Index bucket = 0, begin = 0; bucket < digit.buckets; begin = ends[bucket++]) {
    if (ends[bucket] > begin)
      split_in_parallel(task.part(begin, ends[bucket]), threads, most, parts);
  }
}

}  // namespace

void Backend::sort(Buffer<Key>& keys, Buffer<Id>& values, int) const {
  const Index count = keys.size();
  const Buffer<Key> spare_keys(allocate(count * sizeof(Key)), count);
  const Buffer<Id> spare_values(allocate(count * sizeof(Id)), count);
  const Task whole{
      {keys.data(), values.data()}, {spare_keys.data(), spare_values.data()}, count, false};
  const Index threads = threads_for(count);
  if (threads == 1) return sort_serially(whole);
  std::vector<Task> parts;
  split_in_parallel(whole, threads, count / (4 * threads), parts);
  const Index batches = smaller<Index>(std::ssize(parts), 64 * threads);
  run(batches, threads, [&](Index batch) {
    const Index end = std::ssize(parts) * (batch + 1) / batches;
    for (Index i = std::ssize(parts) * batch / batches; i < end; ++i) sort_serially(parts[i]);
  });
}

}  // namespace goku::cpu
