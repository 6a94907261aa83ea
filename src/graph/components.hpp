#pragma once

#include "graph/edges.hpp"

namespace goku::GOKU_BACKEND {

/// Connected components, isolated nodes included. They are numbered by size and then by their
/// smallest node, so that those of one size form a batch.
struct Components {
  /// Each node's component.
  Buffer<Id> of;
  /// The nodes, component by component, increasing within each.
  Buffer<Id> members;
  /// A row of `members` for each component.
  Rows rows;

  [[nodiscard]] GOKU_HOST_DEVICE Index count() const { return rows.count; }
  [[nodiscard]] GOKU_DEVICE Index size(Index component) const { return rows.length(component); }
};

/// The smallest node of each node's component.
Buffer<Id> component_roots(Backend& backend, const Edges& edges);

Index count_components(Backend& backend, const Edges& edges);

Components find_components(Backend& backend, const Edges& edges);

/// The components of a graph that is known to be connected.
Components one_component(Backend& backend, Index nodes);

/// For each component and column, Σ term(node, column) over its nodes.
template <int W, class Term>
Panel<double, W> sum_by_component(Backend& backend, const Components& components,
                                  const Term& term) {
  const auto out = allocate_panel<double, W>(backend, components.count());
  const auto members = components.members;
  if constexpr (kOnGpu) {
    if (components.count() == 1) {
      // A sum over the whole grid takes one launch, where sum_rows would take three.
      sum_columns<W>(
          backend, members.size(),
          [=] GOKU_DEVICE(Index i, int column) { return Sums{double(term(members[i], column))}; },
          [=] GOKU_DEVICE(int column, Sums total) { out(0, column) = total.first; });
      return out;
    }
  }
  sum_rows<double, W>(
      backend, components.rows,
      [=] GOKU_DEVICE(Index, Index i, int column) { return double(term(members[i], column)); },
      [=]
      GOKU_DEVICE(Index component, int column, double total) { out(component, column) = total; });
  return out;
}

/// Each component's mean of term(node, column).
template <int W, class Term>
Panel<double, W> mean_by_component(Backend& backend, const Components& components,
                                   const Term& term) {
  const auto out = sum_by_component<W>(backend, components, term);
  const Rows rows = components.rows;
  for_cells<W>(backend, rows.count,
               [=] GOKU_DEVICE(Index k, int column) { out(k, column) /= double(rows.length(k)); });
  return out;
}

/// The size of the largest component.
Index largest_size(Backend& backend, const Components& components);

/// Whether an edge has its ends in two of the components.
bool joins_components(Backend& backend, const Edges& edges, const Components& components);

/// The total weight of each component's edges.
Buffer<double> component_weights(Backend& backend, const Components& components,
                                 const Edges& edges);

/// Scales the weights, in place, so that component c weighs target[c].
void scale_components(Backend& backend, const Components& components, const Edges& edges,
                      const Buffer<double>& target);

}  // namespace goku::GOKU_BACKEND
