#pragma once

// Eigenpairs, total resistance and a diagnosis, for each graph of a batch.

#include "goku/diagnose.hpp"
#include "goku/fiedler.hpp"
#include "goku/resistance.hpp"
#include "graph/batch.hpp"

namespace goku::GOKU_BACKEND {

/// The arrays of BasicBatchEigenpairs.
struct PairsByGraph {
  Buffer<double> values;
  Buffer<double> vectors;
  /// The graphs that have fewer pairs than were asked for.
  Index short_graphs;
};

PairsByGraph pairs_by_graph(Backend& backend, const Batch& batch, const FiedlerOptions& options);

struct TotalsByGraph {
  Buffer<double> values;
  Buffer<double> standard_errors;
};

TotalsByGraph totals_by_graph(Backend& backend, const Batch& batch,
                              const ResistanceOptions& options);

#ifdef GOKU_BACKEND_CPU
BatchDiagnosis diagnose_each(Backend& backend, const Batch& batch, const DiagnoseOptions& options);
#endif

}  // namespace goku::GOKU_BACKEND
