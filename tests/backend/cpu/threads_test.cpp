#include "backend/cpu/threads.hpp"

#include <gtest/gtest.h>

namespace goku::cpu {
namespace {

/// The time of loops of 0.1 ms each, where a loop on more than `free_cores` threads waits for a
/// scheduler's turn of 4 ms.
double simulate(Throttle& throttle, double now, int loops, Index free_cores) {
  constexpr double kAlone = 1e-4;
  const double start = now;
  for (int loop = 0; loop < loops; ++loop) {
    const Index threads = throttle.allow(16, now);
    const double took = kAlone / double(threads) + (threads > free_cores ? 4e-3 : 0);
    now += took;
    if (threads > 1) throttle.record(threads, kAlone - took, now);
  }
  return now - start;
}

TEST(Throttle, KeepsAllThreadsOnAQuietMachineThroughOneStall) {
  Throttle throttle;
  EXPECT_NEAR(simulate(throttle, 0, 1600, 16), 0.01, 1e-9);
  throttle.record(16, -0.01, 0.02);
  EXPECT_EQ(throttle.allow(16, 0.02), 16);
}

TEST(Throttle, CostsLittleOnABusyMachineAndRecoversAfterIt) {
  Throttle throttle;
  const double busy = simulate(throttle, 0, 10'000, 1);
  EXPECT_LT(busy, 1.15);
  simulate(throttle, busy, 10'000, 16);
  EXPECT_EQ(throttle.allow(16, busy + 1), 16);
}

TEST(Throttle, UsesTheCoresThatAreFree) {
  Throttle throttle;
  EXPECT_LT(simulate(throttle, 0, 100'000, 4), 1.2 * 10 / 4);
}

}  // namespace
}  // namespace goku::cpu
