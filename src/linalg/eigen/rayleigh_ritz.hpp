#pragma once

#include <vector>

#include "core/types.hpp"

namespace goku {

/// A small row-major square matrix, on the host.
struct SmallMatrix {
  int size;
  std::vector<double> cells;

  explicit SmallMatrix(int rows = 0) : size(rows), cells(Index{rows} * rows) {}
  double& operator()(int i, int j) { return cells[Index{i} * size + j]; }
  double operator()(int i, int j) const { return cells[Index{i} * size + j]; }
};

/// SᵀLS and SᵀMS for a basis S.
struct GramMatrices {
  SmallMatrix stiffness;
  SmallMatrix mass;

  /// The matrices of a basis that starts with the same vectors. The new entries are 0.
  [[nodiscard]] GramMatrices resized(int size) const;
  [[nodiscard]] bool is_finite() const;
};

/// One step of LOBPCG, within the span of a basis that starts with the current block.
struct RitzStep {
  /// A row for each vector of the basis. The first columns combine the basis into the next block,
  /// which holds the lowest Ritz vectors. The other columns combine it into the block's change,
  /// which is LOBPCG's search direction.
  std::vector<double> factors;
  std::vector<double> values;
  /// How many Ritz vectors there are. The block's other columns and values are 0.
  int rank;
  /// The Gram matrices of the next block and its change.
  GramMatrices next;
  /// About how much the step magnifies errors in the Gram matrices.
  double growth;
};

/// Solves stiffness·y = θ·mass·y for the `block` lowest pairs, leaving out each basis vector that
/// depends on those before it. The change is computed for the block's last `changes` vectors, and
/// made orthonormal to the next block (Hetmaniuk and Lehoucq 2006). `rough` says that the matrices
/// have few digits, as those from fp32 do. Without it, tiny θ keep their relative accuracy if their
/// vectors come first in the basis.
RitzStep lobpcg_step(const GramMatrices& grams, int block, int changes, bool rough);

}  // namespace goku
