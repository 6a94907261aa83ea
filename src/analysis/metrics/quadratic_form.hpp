#pragma once

#include <optional>

#include "core/random.hpp"
#include "linalg/solver.hpp"

namespace goku::GOKU_BACKEND {

/// The greatest xᵀL'x/xᵀLx, for L' of `other` and L of `base`: infinite if `other` joins two of
/// base's components. It is certified to 0.1%, or to 1% above 100,000 edges.
double greatest_ratio(Backend& backend, const Edges& other, const System& base, Random random);

/// For a `sample` with the same components as `base`: the largest |xᵀL'x/xᵀLx − 1| that was found,
/// and whether a value above `epsilon` is ruled out.
struct Deviation {
  double found;
  bool within;
};

Deviation measure_deviation(Backend& backend, const Edges& sample, const System& base,
                            double epsilon, Random random);

}  // namespace goku::GOKU_BACKEND
