#pragma once

#include <functional>
#include <optional>
#include <string>

#include "goku/rewire.hpp"
#include "graph/batch.hpp"
#include "rewire/batch/outcome.hpp"
#include "rewire/rewiring.hpp"
#include "rewire/step_clock.hpp"

namespace goku::GOKU_BACKEND {

/// The output edges of the graphs that have been rewired. Each graph has a slot in `edges`, which
/// may be longer than the graph needs.
struct Slots {
  /// Where each graph's slot starts.
  Buffer<Index> first;
  Edges edges;
  /// Each edge's first position in the caller's arrays, or kNone.
  Buffer<Id> origin;
};

struct SmallResults {
  /// An entry for every graph of the batch. The entries of the graphs in `left` mean nothing yet.
  Buffer<Outcome> outcomes;
  Slots slots;
  /// The graphs still to be rewired.
  Buffer<Id> left;
  /// Makes the warning for a graph with Outcome::warned, from its edge counts before and after.
  std::function<std::string(Index, Index)> warning = {};
};

/// Rewires the graphs that DenseBatch admits, each by one team of threads and with exact
/// resistances.
SmallResults rewire_small(Backend& backend, const Batch& batch, const RewireOptions& options);

/// Rewires one graph as rewire_small() would in a batch. Returns nothing if the dense path does not
/// take this graph or these options.
std::optional<Rewiring> rewire_if_small(Backend& backend, const InputGraph& input,
                                        const FeatureTable& features, const RewireOptions& options,
                                        StepClock clock);

}  // namespace goku::GOKU_BACKEND
