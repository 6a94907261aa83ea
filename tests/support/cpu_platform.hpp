#pragma once

#include <tuple>

#include "backend/cpu/backend.hpp"

namespace goku::test {

/// The variant's SIMD level.
cpu::Simd simd_level();

/// A backend works alone until it has met a large loop. This tells it of one.
inline void start_threads(const cpu::Backend& backend) {
  std::ignore = backend.threads_for(Index{1} << 40);
}

}  // namespace goku::test
