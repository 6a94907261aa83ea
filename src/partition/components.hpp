#pragma once

#include "graph/components.hpp"
#include "partition/part.hpp"

namespace goku::cpu::partition {

/// The components of a partitioned graph that this rank's nodes lie in. `of`, `members` and `rows`
/// cover the owned nodes, counted from the first. Sizes and sums are those of whole components.
struct SharedComponents : Components {
  /// It lists each component's root, which is the global number of one of its nodes.
  std::shared_ptr<const Halo> halo;
  Buffer<double> sizes;
  /// How many components the whole graph has.
  Index count_in_all = 0;

  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): templates call either one.
  [[nodiscard]] Index size(Index component) const { return Index(sizes[component]); }
};

SharedComponents find_components(const Part& part);

/// For each component and column, Σ term(node, column) over its nodes on all ranks.
template <int W, class Term>
Panel<double, W> sum_by_component(Backend& backend, const SharedComponents& components,
                                  const Term& term) {
  const auto out =
      cpu::sum_by_component<W>(backend, static_cast<const Components&>(components), term);
  components.halo->complete(out.cells, W);
  return out;
}

template <int W, class Term>
Panel<double, W> mean_by_component(Backend& backend, const SharedComponents& components,
                                   const Term& term) {
  const auto out = sum_by_component<W>(backend, components, term);
  for_cells<W>(backend, out.rows(), [&](Index k, int c) { out(k, c) /= components.sizes[k]; });
  return out;
}

/// The total weight of each component's edges.
Buffer<double> component_weights(const Part& part, const SharedComponents& components);

/// Scales the weights, in place, so that component c weighs target[c].
void scale_components(const Part& part, const SharedComponents& components,
                      const Buffer<double>& target);

}  // namespace goku::cpu::partition
