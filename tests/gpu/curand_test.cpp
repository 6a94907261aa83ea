// The host's Philox against cuRAND's own source, compiled for the host. It needs no GPU.

#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#define QUALIFIERS static inline
#include <curand_kernel.h>

#include "core/random.hpp"

namespace goku::test {
namespace {

// The item is cuRAND's subsequence, and the rest of the counter is its offset, in fours.
TEST(Philox, EqualsCurand) {
  for (const Key seed : {Key{0}, Key{42}, ~Key{0}}) {
    for (const Key item : {Key{0}, Key{257}, edge_item(123'456, 2'147'483'645)}) {
      const Random random{seed, Purpose::sketch, 7};
      curandStatePhilox4_32_10_t state;
      curand_init(seed, item, 4 * (Key{4} << 48 | Key{7} << 32), &state);
      for (Index block = 0; block < 5; ++block) {
        const uint4 words = curand4(&state);
        EXPECT_EQ(random.bits(item, block).low, Key{words.y} << 32 | words.x);
        EXPECT_EQ(random.bits(item, block).high, Key{words.w} << 32 | words.z);
      }
    }
  }
}

}  // namespace
}  // namespace goku::test
