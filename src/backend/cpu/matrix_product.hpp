#pragma once

#include "backend/cpu/backend.hpp"

namespace goku::cpu {

/// C(i, j) += Σ_l A(i, l)·scale[l]·B(l, j) for dense matrices in host memory.
struct MatrixProduct {
  Index rows;
  Index columns;
  Index depth;
  /// A(i, l) is a[i + l·a_stride].
  const double* a;
  Index a_stride;
  /// B(l, j) is b[l·b_down + j·b_across].
  const double* b;
  Index b_down;
  Index b_across;
  /// A null pointer means that every scale is 1.
  const double* scale;
  /// C(i, j) is c[i + j·c_stride].
  double* c;
  Index c_stride;
  /// Whether only i ≥ j is wanted. Some of the other entries change too.
  bool lower = false;
};

/// The result does not depend on the threads.
void add_product(const Backend& backend, const MatrixProduct& product, bool may_use_threads);

}  // namespace goku::cpu
