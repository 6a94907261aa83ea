#pragma once

#include "goku/methods.hpp"
#include "rewire/edit.hpp"

namespace goku::GOKU_BACKEND {

/// The graph with levels of cluster nodes added, numbered after the graph's own nodes. `names` are
/// the nodes' numbers within their own graphs. Ties are broken by these names, so `edges` may hold
/// a whole batch.
Edit grow_hierarchy(Backend& backend, const Edges& edges, const Buffer<Id>& names,
                    const HierarchyOptions& options);

}  // namespace goku::GOKU_BACKEND
