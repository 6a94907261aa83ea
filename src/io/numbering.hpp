#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "io/large_array.hpp"

namespace goku::io {

/// Numbers distinct keys in order of appearance. Unlike std::unordered_map, whose cache misses
/// would take most of the time of reading a large file, it keeps them in one array.
template <class Key>
class Numbering {
 public:
  [[nodiscard]] const std::vector<Key>& keys() const { return keys_; }

  void prefetch(const Key& key) const { __builtin_prefetch(&slots_[home_of(key)]); }

  /// The caller must stop before there are 2^32 - 1 keys.
  std::uint32_t number_of(const Key& key) {
    Slot& slot = find(key);
    if (slot.number != kFree) return slot.number;
    const auto number = static_cast<std::uint32_t>(keys_.size());
    slot = {.key = key, .number = number};
    keys_.push_back(key);
    if (2 * keys_.size() > slots_.size()) grow();
    return number;
  }

  /// Sets `sorted` to the keys in increasing order. Returns, for each number, the position of its
  /// key in `sorted`.
  template <class Sorted>
  std::vector<std::int32_t> rank(std::vector<Sorted>& sorted) const {
    std::vector<std::pair<Key, std::size_t>> order;
    order.reserve(keys_.size());
    for (const Key& key : keys_) order.emplace_back(key, order.size());
    std::ranges::sort(order, {}, &std::pair<Key, std::size_t>::first);
    std::vector<std::int32_t> places(keys_.size());
    sorted.clear();
    for (const auto& [key, number] : order) {
      places[number] = static_cast<std::int32_t>(sorted.size());
      sorted.emplace_back(key);
    }
    return places;
  }

 private:
  static constexpr std::uint32_t kFree = UINT32_MAX;
  struct Slot {
    Key key{};
    std::uint32_t number = kFree;
  };

  // The first slot to try for `key`. The hash is mixed further, since std::hash leaves integers as
  // they are, and ids often share their low or their high bits.
  [[nodiscard]] std::size_t home_of(const Key& key) const {
    constexpr std::uint64_t kOdd = 0x9E3779B97F4A7C15U;
    const std::uint64_t hash = std::hash<Key>()(key) * kOdd;
    return ((hash ^ (hash >> 32U)) * kOdd) >> (64U - bits_);
  }

  Slot& find(const Key& key) {
    std::size_t at = home_of(key);
    while (slots_[at].number != kFree && slots_[at].key != key) at = (at + 1) & (slots_.size() - 1);
    return slots_[at];
  }

  void grow() {
    const std::vector<Slot> old = std::exchange(slots_, {});
    ++bits_;
    reserve_large(slots_, 2 * old.size());
    slots_.resize(2 * old.size());
    for (const Slot& slot : old) {
      if (slot.number != kFree) find(slot.key) = slot;
    }
  }

  unsigned bits_ = 4;
  std::vector<Slot> slots_ = std::vector<Slot>(std::size_t{1} << bits_);
  std::vector<Key> keys_;
};

}  // namespace goku::io
