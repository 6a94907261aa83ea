#pragma once

#include <optional>
#include <vector>

#include "graph/components.hpp"

namespace goku::GOKU_BACKEND {

/// Which components are diagonalised as dense matrices, and how.
struct DenseRequest {
  Index max_size;
  /// Where it is not empty, the matrix is M^-½·L·M^-½ for this diagonal M.
  Buffer<double> mass = {};
  bool vectors = true;
  /// The components to consider, increasing. If it is not set, all components are considered.
  std::optional<Buffer<Id>> among = std::nullopt;
};

/// The dense spectra of components whose matrices are padded to one size.
struct SpectrumBatch {
  Index size;
  Buffer<Id> components;
  /// `size` values for each component. A component of n nodes has first its n − 1 eigenvalues from
  /// λ₂ up. The other values stand in for the constants' 0 and for the padding, and are larger than
  /// the true eigenvalues.
  Buffer<double> values;
  /// A unit vector of `size` entries for each value, which begins with the component's members.
  Buffer<double> vectors;
};

struct SmallSpectra {
  std::vector<SpectrumBatch> batches;
  /// The place, among the components that were considered, of the first that is too large for a
  /// dense matrix.
  Index first_large;
};

/// Diagonalises every small component that has an edge.
SmallSpectra small_spectra(Backend& backend, const Edges& edges, const Components& components,
                           const DenseRequest& request);

}  // namespace goku::GOKU_BACKEND
