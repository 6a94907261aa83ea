#pragma once

// Limits that several floors need to know.

#include "goku/graph.hpp"

// The tests' sanitized build lowers this limit, so that small graphs take the path of huge ones.
#ifndef GOKU_MOST_ENTRIES_AT_ONCE
#define GOKU_MOST_ENTRIES_AT_ONCE kMaxCount
#endif

namespace goku {

/// A graph that lists more entries than this has its repeats removed in chunks.
inline constexpr std::int64_t kMostEntriesAtOnce = GOKU_MOST_ENTRIES_AT_ONCE;

inline constexpr int kMaxThreads = 1024;
/// A sketch's table grows as the inverse square of its error.
inline constexpr double kLeastSketchError = 0.005;

}  // namespace goku
