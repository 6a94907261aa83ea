#pragma once

// Results in the forms that the Python package returns: as sorted arcs, or with a value for each
// column of the caller's edge_index.

#include "api/arcs.hpp"
#include "arrays.hpp"
#include "module.hpp"

namespace goku::python {

/// The arrays of the arcs of `made`, by their names in the package's results.
template <Memory M>
nb::dict export_arcs(Exporter<M> exporter, const Context& context, const BasicGraphView<M>& input,
                     const MadeGraph& made, ArcRule rule) {
  const Arcs arcs = without_gil([&] { return detail::list_arcs(context, input, made, rule); });
  nb::dict out;
  out["edge_index"] = exporter.array(arcs.edge_index, {2, arcs.weights.size()});
  out["weights"] = exporter.array(arcs.weights);
  out["origins"] = exporter.array(arcs.origins);
  if (made.is_typed) {
    out["types"] = exporter.array(arcs.types);
    out["steps"] = exporter.array(arcs.steps);
  }
  return out;
}

/// A result's `values`, which go with the edges of its `graph`, for each column of the input.
template <Memory M, class Result>
nb::object export_by_column(Exporter<M> exporter, const Context& context,
                            const BasicGraphView<M>& input, const Result& result) {
  return exporter.array(without_gil(
      [&] { return detail::values_by_column(context, input, result.graph, result.values); }));
}

}  // namespace goku::python
