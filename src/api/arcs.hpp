#pragma once

// The calls by which Python turns a result into arcs. Each takes the context and the input of the
// call that made the result, and so does not check the input again.

#include "api/engine.hpp"
#include "core/arcs.hpp"

namespace goku::detail {

/// The calls that serve the functions below. Those only rearrange arrays, which is never worth
/// starting a GPU, so host arrays stay on the CPU.
template <Memory M>
Calls<M>& calls_for_arcs(const Context& context) {
  if constexpr (M == Memory::host) {
    return context.engine()->cpu_calls();
  } else {
    return context.engine()->device_calls();
  }
}

/// The arcs of `made`, and the columns of `input` that the rule keeps.
template <Memory M>
Arcs list_arcs(const Context& context, const BasicGraphView<M>& input, const MadeGraph& made,
               ArcRule rule) {
  return calls_for_arcs<M>(context).list_arcs(input, made, rule);
}

/// For each column of `input`, the value of its edge: 0 for a self-loop, and NaN for no edge.
template <Memory M>
SharedArray<double> values_by_column(const Context& context, const BasicGraphView<M>& input,
                                     const BasicGraph<M>& graph, const Array<double, M>& values) {
  return calls_for_arcs<M>(context).values_by_column(input, MadeGraph::of(graph), values.data());
}

}  // namespace goku::detail
