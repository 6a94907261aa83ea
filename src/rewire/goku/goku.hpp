#pragma once

#include "goku/rewire.hpp"
#include "graph/input.hpp"
#include "graph/similarity.hpp"
#include "rewire/step_clock.hpp"

namespace goku::GOKU_BACKEND {

/// A result, still in the backend's memory.
struct Rewiring {
  Edges edges;
  /// Each edge's first position in the caller's arrays, or −1.
  Buffer<Index> origins;
  RewireReport report;
  /// The step that added each edge, or 0.
  Buffer<Id> steps;
};

/// Finds the origins, and counts the edges added and removed. Without `steps`, all were added in
/// one.
Rewiring make_rewiring(Backend& backend, const InputGraph& input, const Derived& output,
                       RewireReport report, const Buffer<Id>& steps = {});

/// `clock` has been running since the graph was read.
Rewiring rewire(Backend& backend, const InputGraph& input, const FeatureTable& features,
                const RewireOptions& options, const StepClock& clock = {});

/// Adds what goku-features cost in spectrum to the report. A batch reports no spectra, and skips
/// it.
void verify_spectrum(Backend& backend, const Edges& input, const RewireOptions& options,
                     Rewiring& result);

}  // namespace goku::GOKU_BACKEND
