#pragma once

// The optional component goku::partition, for a graph that is larger than one machine. No rank
// holds the whole graph, and PETSc does the solves. docs/scaling.md describes it.

#include <cstdint>
#include <functional>

#include "goku/mpi.hpp"

namespace goku::mpi {

/// What one rank has of a graph.
struct GraphShare {
  /// `nodes` counts the nodes of the whole graph, and it and `duplicates` are the same on all
  /// ranks. The entries are any of the graph's, or none, and may repeat those of other ranks. The
  /// whole graph's listing is that of rank 0, then that of rank 1, and so on.
  GraphView graph;
  /// How many rows `graph.features` has. Rank 0 has the rows of the first nodes, rank 1 those of
  /// the next, and so on, whichever edges they have.
  std::int64_t feature_rows = 0;
};

/// How a graph is divided among the ranks. Each rank works on one thread.
struct PartitionOptions {
  /// By default each rank takes a run of consecutive nodes. This lets PT-Scotch choose the nodes,
  /// which takes time, and saves memory and traffic where neighbours have distant numbers.
  bool scotch = false;
  /// Messages add this to the nodes' numbers, for a caller whose own ids count from 1.
  std::int64_t first_id = 0;
  /// As ContextOptions::progress. If one rank's callback cancels, the call ends on all.
  std::function<bool(const Progress&)> progress = nullptr;
};

// All ranks of the group make these calls together, and an error on one rank is thrown on all.
// Each rank gets a share of the result's edges and the whole report. In the order of the ranks, the
// shares make up the sorted graph, and `origins` are positions in the whole graph's listing.
//
// The first call initialises PETSc on its group, unless the program has done so, and MPI_Finalize
// then finalises it. A program that uses several groups must call PetscInitialize itself.

/// goku::rewire for Method::goku, with the same promises. It refuses any other method,
/// Guide::resistance, `precise` and protected edges. The result has no `types` and no `steps`.
Rewired rewire(const Group& group, const GraphShare& share, const RewireOptions& options = {},
               const PartitionOptions& partition = {});

/// Estimates each edge's resistance. `options.error` is the RMS relative error over all the edges,
/// and must be at least 0.005. A bridge's resistance is an estimate too.
Resistances effective_resistance(const Group& group, const GraphShare& share,
                                 const ResistanceOptions& options = {},
                                 const PartitionOptions& partition = {});

/// Estimates the total resistance, with a standard error of at most `options.error` of it.
TotalResistance total_resistance(const Group& group, const GraphShare& share,
                                 const ResistanceOptions& options = {},
                                 const PartitionOptions& partition = {});

}  // namespace goku::mpi
