#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <random>
#include <vector>

#include "backend/cpu/arena.hpp"

namespace goku::cpu {
namespace {

TEST(Arena, NeverOverlapsBlocksAndReusesWhatIsFreed) {
  struct Block {
    unsigned char* start;
    std::size_t bytes;
  };
  Arena arena;
  void* first = arena.allocate(1 << 20);
  arena.deallocate(first, 1 << 20);
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  std::vector<Block> live(40);
  for (int turn = 0; turn < 2040; ++turn) {
    const std::size_t slot = turn < 2000 ? random() % live.size() : turn - 2000;
    Block& block = live[slot];
    if (block.start != nullptr) {
      ASSERT_EQ(std::count(block.start, block.start + block.bytes, slot),
                std::ptrdiff_t(block.bytes));
      arena.deallocate(block.start, block.bytes);
    }
    if (turn >= 2000) continue;
    block.bytes = turn % 700 == 699 ? 70'000'000 : 1 + random() % (1U << random() % 20);
    block.start = static_cast<unsigned char*>(arena.allocate(block.bytes));
    ASSERT_EQ(reinterpret_cast<std::uintptr_t>(block.start) % 64, 0U);
    std::memset(block.start, int(slot), block.bytes);
    if (turn % 100 == 0) arena.trim();
  }
  EXPECT_EQ(arena.allocate(60'000'000), first) << "the freed blocks have merged";
  EXPECT_THROW(arena.allocate(std::size_t{1} << 56), std::bad_alloc);
}

}  // namespace

}  // namespace goku::cpu
