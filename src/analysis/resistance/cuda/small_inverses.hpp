#pragma once

#include "graph/edges.hpp"

namespace goku::cuda {

/// Every edge's exact resistance, from a dense inverse of each component, all in a few launches. It
/// is empty if a component is too large for a team, or its weights span too much.
Buffer<double> invert_small_components(Backend& backend, const Edges& edges);

}  // namespace goku::cuda
