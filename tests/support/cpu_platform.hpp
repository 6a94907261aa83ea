#pragma once

#include "backend/cpu/simd.hpp"

namespace goku::test {

/// The variant's SIMD level.
cpu::Simd simd_level();

}  // namespace goku::test
