#pragma once

#include <functional>

#include "cli/generate/generate.hpp"
#include "goku/context.hpp"

namespace goku::bench {

struct ProductForm {
  /// 1 or 16.
  int columns;
  bool doubles;
  /// As conjugate gradients run it, with xᵀLx and xᵀr. Otherwise cuSPARSE gives Ax, not Lx.
  bool with_dots;
};

/// Work on one backend, and the bytes that it cannot avoid reading or writing.
struct Traffic {
  std::function<void()> queue;
  double bytes = 0;
};

/// A product with a panel, and a copy of as much memory as a panel of 16 columns.
struct ProductRig {
  /// It owns the backend, and so must be destroyed last.
  std::function<void()> wait;
  Traffic product;
  Traffic copy;
};

}  // namespace goku::bench

namespace goku::cpu {
bench::ProductRig make_product_rig(const ContextOptions& options,
                                   const generate::GeneratedGraph& graph, bench::ProductForm form);
}
namespace goku::cuda {
bench::ProductRig make_product_rig(const ContextOptions& options,
                                   const generate::GeneratedGraph& graph, bench::ProductForm form);
}
