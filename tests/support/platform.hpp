#pragma once

// The device under test. Each test program links one implementation: cpu, emulated or cuda.

#include <string>

#include "common/types.hpp"
#include "goku/context.hpp"

namespace goku::test {

/// Takes up the variant that --variant names, or the default for "". Returns why this machine
/// cannot run it, or "". Throws for a name that it does not know.
std::string choose_variant(const std::string& name);

ContextOptions context_options();
/// On the CPU it has the variant's SIMD level, and uses its threads from the start.
Context make_context(const ContextOptions& options = context_options());

bool is_emulated();
/// A size or a number of seeds: the emulator is about a thousand times slower than the others.
inline Id scaled(Id native, Id emulated) { return is_emulated() ? emulated : native; }

}  // namespace goku::test
