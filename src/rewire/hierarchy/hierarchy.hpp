#pragma once

#include "goku/methods.hpp"
#include "rewire/edit.hpp"

namespace goku::GOKU_BACKEND {

/// The graph with levels of cluster nodes after its own. `names` are the nodes' numbers within
/// their own graphs, by which a whole batch can be taken at once.
Edit grow_hierarchy(Backend& backend, const Edges& edges, const Buffer<Id>& names,
                    const HierarchyOptions& options);

}  // namespace goku::GOKU_BACKEND
