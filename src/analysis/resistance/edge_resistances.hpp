#pragma once

#include "core/random.hpp"
#include "linalg/plan.hpp"

namespace goku::GOKU_BACKEND {

struct EdgeResistances {
  Buffer<double> values;
  /// Each edge's squared relative error, as the columns' own variance foretells it.
  Buffer<double> squared_errors = {};
  /// The random projections used; 0 where the values are exact.
  Index columns = 0;
};

/// Every edge's effective resistance, to an RMS relative error of at most `error` in each
/// biconnected block. `error` may be 0. Bridges are exact.
EdgeResistances edge_resistances(Backend& backend, const Edges& edges, double error, Random random);

/// The same with the error taken over all edges together, which is enough to sample by.
Buffer<double> sampling_resistances(Backend& backend, const Edges& edges, double error,
                                    Random random, const Workload& workload = kRoughSolves);

#ifdef GOKU_BACKEND_CPU
/// Whether a factor is likely to give resistances sooner than a sketch with this error would.
bool may_factor_for(Backend& backend, const Edges& edges, double error);
#endif

/// Relative errors: the RMS over all edges, and the worst edge's.
struct ErrorEstimate {
  double rms = 0;
  double worst = 0;
};

ErrorEstimate estimate_errors(Backend& backend, const EdgeResistances& found);

}  // namespace goku::GOKU_BACKEND
