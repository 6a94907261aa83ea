// Scan, select, sort and what is built from them, against the standard library.

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <random>

#include "tests/support/backend_test.hpp"

namespace goku::GOKU_BACKEND {
namespace {

using Arrays = BackendTest;

template <class T>
std::vector<T> random_bits(Index count, int bits) {
  std::mt19937_64 generator(count);
  std::vector<T> values(count);
  for (T& value : values) value = bits == 0 ? 0 : T(generator() >> (64 - bits));
  return values;
}

template <class T>
std::vector<Id> stable_order(const std::vector<T>& keys) {
  std::vector<Id> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](Id a, Id b) { return keys[a] < keys[b]; });
  return order;
}

TEST_F(Arrays, ScanIsExclusiveAndHoldsMoreThan32Bits) {
  for (const Index size : awkward_sizes()) {
    auto values = random_bits<Index>(size, 40);
    const auto buffer = put(values);
    backend.exclusive_scan(buffer);
    std::exclusive_scan(values.begin(), values.end(), values.begin(), Index{0});
    EXPECT_EQ(get(buffer), values) << size;
  }
}

TEST_F(Arrays, CopiesKeepTheirOrderAtAnySize) {
  // The last goes round a GPU's pinned memory more than once.
  for (const Index count :
       {Index{0}, Index{3}, Index{200'001}, Index{scaled(9'000'001, 2'200'001)}}) {
    std::vector<Key> values(count);
    std::iota(values.begin(), values.end(), Key(count));
    const std::vector<Key> first = values;
    const Buffer<Key> buffer = put(values);
    const Later<Key> before(backend, buffer);
    std::ranges::reverse(values);
    backend.copy_from_host(buffer.data(), values.data(), count * sizeof(Key));
    // One that nobody waits for is dropped.
    std::ignore = Later<Key>(backend, buffer);
    EXPECT_TRUE(get(buffer) == values) << count;
    EXPECT_TRUE(before.get() == first) << count;
  }
}

TEST_F(Arrays, SelectListsTheSetFlags) {
  for (const Index size : awkward_sizes()) {
    for (const auto& flags : {random_bits<std::uint8_t>(size, 1), std::vector<std::uint8_t>(size),
                              std::vector<std::uint8_t>(size, 1)}) {
      std::vector<Id> expected;
      for (Id i = 0; i < size; ++i) {
        if (flags[i] != 0) expected.push_back(i);
      }
      EXPECT_EQ(get(backend.select(put(flags))), expected) << size;
    }
  }
}

TEST_F(Arrays, SortIsStableAtEveryKeyWidth) {
  for (const Index size : awkward_sizes()) {
    for (const int bits : {0, 1, 9, 33, 64}) {
      auto keys = random_bits<Key>(size, bits);
      auto buffer = put(keys);
      EXPECT_EQ(get(sort_positions(backend, buffer, bits)), stable_order(keys))
          << size << " keys of " << bits << " bits";
      std::sort(keys.begin(), keys.end());
      EXPECT_EQ(get(buffer), keys);
    }
  }
}

TEST_F(Arrays, SmallestGivesTiesToTheEarlier) {
  auto sizes = awkward_sizes();
  sizes.push_back(9000);  // From here on, it samples first.
  for (const Index size : sizes) {
    const auto keys = random_bits<Key>(size, 4);
    const auto order = stable_order(keys);
    for (const Index count : {Index{0}, Index{1}, size / 3, size, size + 1}) {
      std::vector<Id> expected(order.begin(), order.begin() + std::min(count, size));
      std::sort(expected.begin(), expected.end());
      EXPECT_EQ(get(smallest(backend, put(keys), count)), expected) << count << " of " << size;
    }
  }
}

TEST_F(Arrays, GroupsKeepEmptyRows) {
  constexpr Index kLabels = 70;
  for (const Index size : awkward_sizes()) {
    const auto labels = random_bits<Id>(size, 6);
    std::vector<Index> offsets(kLabels + 1);
    for (const Id label : labels) ++offsets[label + 1];
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    const Groups groups = group_by(backend, put(labels), kLabels);
    EXPECT_EQ(get(groups.offsets), offsets) << size;
    EXPECT_EQ(get(groups.members), stable_order(labels)) << size;
  }
}

TEST_F(Arrays, GatherAndPlacesAreInverses) {
  const auto chosen = put<Id>({4, 0, 2});
  const auto places = places_in(backend, chosen, 5);
  EXPECT_EQ(get(places), (std::vector<Id>{1, kNone, 2, kNone, 0}));
  EXPECT_EQ(get(gather(backend, places, chosen)), (std::vector<Id>{0, 1, 2}));
  EXPECT_EQ(get(places.slice(2, 2)), (std::vector<Id>{2, kNone}));
}

}  // namespace
}  // namespace goku::GOKU_BACKEND
