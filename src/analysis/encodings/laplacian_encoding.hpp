#pragma once

#include "goku/encodings.hpp"
#include "graph/edges.hpp"

namespace goku::GOKU_BACKEND {

/// The arrays of laplacian_encoding(), which both have a row for each node.
struct PairsByNode {
  /// The eigenvalues. The buffer is empty unless the options ask for them.
  Buffer<double> values;
  Buffer<double> vectors;
};

PairsByNode pairs_by_component(Backend& backend, const Edges& edges,
                               const LaplacianEncodingOptions& options);

}  // namespace goku::GOKU_BACKEND
