#pragma once

#include "goku/compare.hpp"
#include "graph/edges.hpp"

namespace goku::GOKU_BACKEND {

/// `options.labels` is in the backend's memory.
Comparison compare(Backend& backend, const Edges& before, const Edges& after,
                   const CompareOptions& options);

}  // namespace goku::GOKU_BACKEND
