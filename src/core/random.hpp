#pragma once

#include <cmath>
#include <cstdint>

#include "core/types.hpp"

#ifdef __CUDACC__
#include <curand_philox4x32_x.h>
#endif

namespace goku {

/// 128 bits, as Philox's four words in pairs, the earlier word in the low half.
struct Bits {
  Key low;
  Key high;
};

/// Philox4x32-10 (Salmon et al. 2011). A GPU uses cuRAND's, and the host computes the same bits.
GOKU_HOST_DEVICE inline Bits philox(Bits counter, Key key) {
  using Word = std::uint32_t;
  Word x = Word(counter.low);
  Word y = Word(counter.low >> 32);
  Word z = Word(counter.high);
  Word w = Word(counter.high >> 32);
  Word key_x = Word(key);
  Word key_y = Word(key >> 32);
#ifdef __CUDA_ARCH__
  const uint4 out = curand_Philox4x32_10(uint4{x, y, z, w}, uint2{key_x, key_y});
  return {Key{out.y} << 32 | out.x, Key{out.w} << 32 | out.z};
#else
  for (int round = 0; round < 10; ++round) {
    const Key first = Key{0xD2511F53} * x;
    const Key second = Key{0xCD9E8D57} * z;
    x = Word(second >> 32) ^ y ^ key_x;
    y = Word(second);
    z = Word(first >> 32) ^ w ^ key_y;
    w = Word(first);
    key_x += 0x9E3779B9;
    key_y += 0xBB67AE85;
  }
  return {Key{y} << 32 | x, Key{w} << 32 | z};
#endif
}

/// Uniform strictly inside (0, 1), from the top 52 bits.
GOKU_HOST_DEVICE inline double unit_interval(Key bits) {
  return (static_cast<double>(bits >> 12) + 0.5) * 0x1p-52;
}

/// What a random number is for. Changing a value changes every seeded result.
enum class Purpose : std::uint8_t {
  start_vector = 1,
  candidates = 2,
  densify = 3,
  sketch = 4,
  sparsify = 5,
  probes = 6,
  worst_error = 7,
  conditioning = 8,
  quadratic_form = 9,
  quadrature = 10,
  sdrf = 11,
  gains = 20,
  ties = 21,
  neighbours = 22,
  descent = 23,
  recall = 24,
  clusters = 25,
  swaps = 26,
  bridge_swaps = 27,
};

/// Random numbers looked up by item, so that every backend and thread count draws the same ones.
struct Random {
  Key seed;
  Purpose purpose;
  /// Tells apart the draws of one call.
  int draw = 0;

  /// The item's random bits. Each value of `block` gives the item another 128 bits.
  [[nodiscard]] GOKU_HOST_DEVICE Bits bits(Key item, Index block = 0) const {
    return philox({Key(block) | Key(draw) << 32 | Key(purpose) << 48, item}, seed);
  }
  [[nodiscard]] GOKU_HOST_DEVICE double uniform(Key item, Index block = 0) const {
    return unit_interval(bits(item, block).low);
  }
  /// Uniform in (−1, 1).
  [[nodiscard]] GOKU_HOST_DEVICE double centred(Key item, Index block = 0) const {
    return 2 * uniform(item, block) - 1;
  }
  [[nodiscard]] GOKU_HOST_DEVICE double exponential(Key item) const {
    return -std::log(uniform(item));
  }
};

/// The key by which the edge u < v looks up its random numbers. The key does not depend on which
/// other edges there are.
GOKU_HOST_DEVICE inline Key edge_item(Id u, Id v) { return Key(u) << 32 | Key(v); }

/// A cheap bijection that breaks ties without favouring any region of a graph.
GOKU_HOST_DEVICE inline std::uint32_t scramble(std::uint32_t x) {
  x = (x ^ (x >> 16)) * 0x7FEB352DU;
  x = (x ^ (x >> 15)) * 0x846CA68BU;
  return x ^ (x >> 16);
}

GOKU_HOST_DEVICE inline std::uint32_t unscramble(std::uint32_t x) {
  x = (x ^ (x >> 16)) * 0x43021123U;
  x = (x ^ (x >> 15) ^ (x >> 30)) * 0x1D69E2A5U;
  return x ^ (x >> 16);
}

}  // namespace goku
