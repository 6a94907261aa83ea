#pragma once

#include "goku/encodings.hpp"

namespace goku::reference {

/// It takes every step of every node's walk by P = D⁻¹A, so it is exact whatever the options allow.
ReturnProbabilities random_walk_encoding(const BatchView& batch, const RandomWalkOptions& options);

}  // namespace goku::reference
