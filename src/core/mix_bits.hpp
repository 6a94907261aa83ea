#pragma once

#include <cstdint>

#include "core/types.hpp"

namespace goku {

/// SplitMix64's bijection, in which each bit of the input affects every bit of the output.
GOKU_HOST_DEVICE inline std::uint64_t mix_bits(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30U)) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ (bits >> 27U)) * 0x94D049BB133111EBU;
  return bits ^ (bits >> 31U);
}

}  // namespace goku
