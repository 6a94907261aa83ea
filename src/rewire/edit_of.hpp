#pragma once

#include <vector>

#include "graph/editable.hpp"
#include "rewire/method.hpp"

namespace goku::cpu {

/// Converts `graph`, which was made from `input`, to an Edit. The i-th edge added to `graph` was
/// added by step steps[i]. An input edge that was removed and added again counts as original.
inline Edit edit_of(Backend& backend, const Edges& input, const EditableGraph& graph,
                    const std::vector<Id>& steps) {
  const std::vector<Id> sorted = graph.sorted();
  Edit out;
  out.edges = allocate_edges(backend, input.nodes, std::ssize(sorted));
  out.steps = allocate<Id>(backend, std::ssize(sorted));
  for_each(backend, std::ssize(sorted), [&](Index e) {
    const auto [u, v] = graph.ends(sorted[e]);
    const Index addition = sorted[e] - input.count();
    out.edges.u[e] = u;
    out.edges.v[e] = v;
    out.edges.w[e] = 1;
    out.steps[e] = addition < 0 || input.has(u, v) ? 0 : steps[addition];
  });
  return out;
}

}  // namespace goku::cpu
