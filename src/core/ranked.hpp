#pragma once

// The item that a team sorts, shared by the CPU's teams and the GPU's.

#include "core/types.hpp"

namespace goku {

struct alignas(16) Ranked {
  Key key;
  /// As wide as the key, since copying padding would read unwritten memory.
  Index item;

  GOKU_DEVICE bool operator<(const Ranked& other) const {
    return key != other.key ? key < other.key : item < other.item;
  }
};

GOKU_HOST_DEVICE constexpr int padded(int length) { return (length + 3) / 4 * 4; }

}  // namespace goku
