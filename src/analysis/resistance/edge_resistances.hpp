#pragma once

#include "core/random.hpp"
#include "linalg/plan.hpp"

namespace goku::GOKU_BACKEND {

struct EdgeResistances {
  Buffer<double> values;
  /// Each edge's squared relative error, estimated from the variance among the sketch's columns.
  Buffer<double> squared_errors = {};
  /// The number of random projections used, or 0 if the values are exact.
  Index columns = 0;
};

/// Every edge's effective resistance, to an RMS relative error of at most `error` in each
/// biconnected block. `error` may be 0. Bridges are exact.
EdgeResistances edge_resistances(Backend& backend, const Edges& edges, double error, Random random);

/// Like edge_resistances(), but the error is taken over all edges together, which is good enough
/// for sampling.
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
