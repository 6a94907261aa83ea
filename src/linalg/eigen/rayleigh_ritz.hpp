#pragma once

#include <vector>

#include "core/types.hpp"

namespace goku {

/// A small row-major square matrix, on the host.
struct SmallMatrix {
  int size;
  std::vector<double> cells;

  explicit SmallMatrix(int rows) : size(rows), cells(Index{rows} * rows) {}
  double& operator()(int i, int j) { return cells[Index{i} * size + j]; }
  double operator()(int i, int j) const { return cells[Index{i} * size + j]; }
};

struct RitzBasis {
  /// Column k combines the basis into the k-th lowest Ritz vector; it is 0 from `rank` on.
  SmallMatrix combinations;
  int rank;
};

/// Solves stiffness·y = θ·mass·y, leaving out each basis vector that depends on those before it.
/// Tiny θ keep their relative accuracy if their vectors come first in the basis.
RitzBasis rayleigh_ritz(const SmallMatrix& stiffness, const SmallMatrix& mass);

}  // namespace goku
