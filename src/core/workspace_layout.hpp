#pragma once

#include <cstddef>

#include "core/types.hpp"

namespace goku {

/// The base of a struct whose arrays lie one after another in a team's workspace.
struct WorkspaceLayout {
  std::size_t bytes = 0;

 protected:
  /// Gives `array` the next free part of `memory`. Without memory it only counts `bytes`.
  template <class T>
  GOKU_DEVICE void take(unsigned char* memory, T*& array, Index count) {
    array = memory != nullptr ? reinterpret_cast<T*>(memory + bytes) : nullptr;
    bytes += (count * sizeof(T) + 31) / 32 * 32;
  }
};

}  // namespace goku
