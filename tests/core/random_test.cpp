#include "core/random.hpp"

#include <gtest/gtest.h>

#include <set>

namespace goku::test {
namespace {

// From the known-answer tests of Random123, by Philox's authors.
TEST(Philox, GivesThePublishedVectors) {
  const Bits zeros = philox({0, 0}, 0);
  EXPECT_EQ(zeros.low, 0xE169C58D'6627E8D5U);
  EXPECT_EQ(zeros.high, 0x9B00DBD8'BC57AC4CU);
  const Bits pi = philox({0x85A308D3'243F6A88, 0x03707344'13198A2E}, 0x299F31D0'A4093822);
  EXPECT_EQ(pi.low, 0x94FDCCEB'D16CFE09U);
  EXPECT_EQ(pi.high, 0x24126EA1'5001E420U);
}

TEST(Philox, UniformsLieStrictlyInsideTheUnitInterval) {
  EXPECT_EQ(unit_interval(0), 0x1p-53);
  EXPECT_EQ(unit_interval(~Key{0}), 1 - 0x1p-53);
}

TEST(Philox, EveryPartOfTheKeyMatters) {
  const Random base{1, Purpose::sketch};
  const std::set<Key> words{base.bits(0).low,
                            base.bits(1).low,
                            base.bits(Key{1} << 32).low,
                            base.bits(0, 1).low,
                            Random{1, Purpose::sketch, 1}.bits(0).low,
                            Random{1, Purpose::probes}.bits(0).low,
                            Random{1 + (Key{1} << 32), Purpose::sketch}.bits(0).low};
  EXPECT_EQ(words.size(), 7U);
}

}  // namespace
}  // namespace goku::test
