#pragma once

#include "goku/compare.hpp"
#include "graph/edges.hpp"

namespace goku::GOKU_BACKEND {

/// Of the edges with two labelled ends, the share whose ends have the same label. The result is
/// empty if there is no such edge. A negative label marks an unlabelled node.
std::optional<double> homophily(Backend& backend, const Edges& edges, IndexPointer labels);

/// `options.labels` is in the backend's memory.
Comparison compare(Backend& backend, const Edges& before, const Edges& after,
                   const CompareOptions& options);

}  // namespace goku::GOKU_BACKEND
