#pragma once

#include "common/random.hpp"
#include "graph/edges.hpp"

namespace goku::GOKU_BACKEND {

struct EdgeResistances {
  Buffer<double> values;
  /// The RMS relative error over all edges, estimated from the columns' own variance.
  double error = 0;
  /// The random projections used; 0 where the values are exact.
  Index columns = 0;
};

/// Every edge's effective resistance, to an RMS relative error of at most `error`, which may be 0.
/// Bridges are exact.
EdgeResistances edge_resistances(Backend& backend, const Edges& edges, double error, Random random);

}  // namespace goku::GOKU_BACKEND
