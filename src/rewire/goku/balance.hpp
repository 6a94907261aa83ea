#pragma once

#include <functional>

#include "rewire/goku/densify.hpp"

namespace goku::GOKU_BACKEND {

/// Scales the weights, in place, so that the weighted degrees move towards the `original` ones. A
/// node may keep a gain in weighted degree of up to `allowance`. degrees() returns the weighted
/// degrees under the current weights.
void balance_degrees(Backend& backend, const Edges& edges, const Buffer<double>& original,
                     double allowance, const std::function<Buffer<double>()>& degrees);

/// Balances the degrees, and then scales each component to its original weight. That cuts the
/// spectral error about threefold.
void balance(Backend& backend, const Original& original, const Edges& edges,
             const Adjacency& adjacency);

}  // namespace goku::GOKU_BACKEND
