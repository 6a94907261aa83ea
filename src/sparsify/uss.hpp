#pragma once

// The paper's forward process: unimportant spectral sparsification.

#include "graph/components.hpp"

namespace goku::GOKU_BACKEND {

/// p ∝ (deg u + deg v + 1)/|f_u − f_v| for each edge, summing to 1.
Buffer<double> uss_probabilities(Backend& backend, const Edges& edges, const Components& components,
                                 Key seed);

}  // namespace goku::GOKU_BACKEND
