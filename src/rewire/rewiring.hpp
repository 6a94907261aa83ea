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

/// Finds the origins, and counts the edges added and removed. Without `steps`, all were added in
/// one.
Rewiring make_rewiring(Backend& backend, const InputGraph& input, const Derived& output,
                       RewireReport report, const Buffer<Id>& steps = {});

Protection count_protected(Backend& backend, const InputGraph& input);

/// The components of a result that may have split or joined those `before`. Then a warning says so.
Components components_after(Backend& backend, const Components& before, const Edges& output,
                            RewireReport& report);

}  // namespace goku::GOKU_BACKEND
