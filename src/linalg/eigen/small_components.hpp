#pragma once

#include <vector>

#include "graph/components.hpp"

namespace goku::GOKU_BACKEND {

/// Which components are diagonalised as dense matrices, and how.
struct DenseRequest {
  Index max_size;
  /// Where it is not empty, the matrix is M^-½·L·M^-½ for this diagonal M.
  Buffer<double> mass = {};
  bool vectors = true;
};

/// The dense spectra of all the components of one size.
struct SpectrumBatch {
  Index size;
  /// The first of these components, and the place of its first node in Components::members.
  Index first_component;
  Index first_member;
  /// `size` for each component: λ₂ and up, and last a stand-in for the constants' 0.
  Buffer<double> values;
  /// A unit vector for each value, over the component's members.
  Buffer<double> vectors;

  [[nodiscard]] GOKU_HOST_DEVICE Index count() const { return values.size() / size; }
};

struct SmallSpectra {
  std::vector<SpectrumBatch> batches;
  /// The components from this one on are larger.
  Index first_large;
};

/// Diagonalises every small component that has an edge.
SmallSpectra small_spectra(Backend& backend, const Edges& edges, const Components& components,
                           const DenseRequest& request);

}  // namespace goku::GOKU_BACKEND
