#pragma once

// The device under test. Each test program links one implementation: cpu or cuda.

#include <string>

#include "core/types.hpp"
#include "goku/context.hpp"

namespace goku::test {

/// Takes up the variant that --variant names, or the default for "". Returns why this machine
/// cannot run it, or "". Throws for a name that it does not know.
std::string choose_variant(const std::string& name);

ContextOptions context_options();
/// On the CPU it has the variant's SIMD level, and uses its threads from the start.
Context make_context(const ContextOptions& options = context_options());

/// For tests of multigrid and of sketches, which the CPU would factor its way around.
inline ContextOptions iterative_options() {
  ContextOptions options = context_options();
  options.direct = false;
  return options;
}

/// Whether this is the PTX executor or the sanitized build, which are about a hundred times slower.
bool is_slow();
/// A size or a number of seeds.
inline Id scaled(Id full, Id slow) { return is_slow() ? slow : full; }

/// Starts a test that expects two runs to agree in their last bits.
#define GOKU_REQUIRE_REPEATS()                                      \
  if (context_options().product == ::goku::SparseProduct::cusparse) \
  GTEST_SKIP() << "cuSPARSE does not repeat its last bits"

}  // namespace goku::test
