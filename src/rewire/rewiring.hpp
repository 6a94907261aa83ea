#pragma once

#include "goku/rewire.hpp"
#include "graph/components.hpp"
#include "graph/input.hpp"
#include "rewire/edit.hpp"
#include "rewire/protection.hpp"

namespace goku::GOKU_BACKEND {

/// A result, still in the backend's memory.
struct Rewiring {
  Edges edges;
  /// Each edge's first position in the caller's arrays, or −1.
  Buffer<Index> origins;
  RewireReport report;
  /// The step that added each edge, or 0.
  Buffer<Id> steps;
  AddedNodes nodes = {};
};

/// Finds each output edge's origin, and counts the edges added and removed. If `steps` is empty,
/// all new edges count as added by step 1.
Rewiring make_rewiring(Backend& backend, const InputGraph& input, const Derived& output,
                       RewireReport report, const Buffer<Id>& steps = {});

Protection count_protected(Backend& backend, const InputGraph& input);

/// Finds the components of `output`, and adds a warning to the report if they differ from `before`
/// or if `output` has new nodes.
Components components_after(Backend& backend, const Components& before, const Edges& output,
                            RewireReport& report);

}  // namespace goku::GOKU_BACKEND
