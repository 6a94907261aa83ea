#pragma once

// Maps a result's edges back to the caller's columns. `input` must have passed read_input's checks,
// and its sources must be listed, not compressed.

#include "backend/backend.hpp"
#include "core/arcs.hpp"
#include "core/input_checks.hpp"

namespace goku::GOKU_BACKEND {

/// The arcs of `made`, and the columns of `input` that the rule keeps.
BasicArcs<Buffer> list_arcs(Backend& backend, LocalView input, const MadeGraph& made, ArcRule rule);

/// For each column of `input`, the value of its edge in `made`: 0 for a self-loop, and NaN where
/// there is no such edge.
Buffer<double> values_by_column(Backend& backend, const LocalView& input, const MadeGraph& made,
                                const double* values);

}  // namespace goku::GOKU_BACKEND
