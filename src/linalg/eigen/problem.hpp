#pragma once

#include "core/random.hpp"
#include "linalg/laplacian.hpp"

namespace goku::GOKU_BACKEND {

/// Lx = λMx on a connected graph, with M diagonal.
struct EigenProblem {
  Edges edges;
  Laplacian laplacian;
  Buffer<double> mass;
  double tolerance;
  Random random;
};

/// Where pairs go: λ_k to values[k], and x_k(u) to vectors[u·stride + k].
struct PairTable {
  Buffer<double> values;
  Buffer<double> vectors;
  Index stride;
};

}  // namespace goku::GOKU_BACKEND
