#pragma once

#include "goku/encodings.hpp"

namespace goku::reference {

/// Follows every node's walk step by step with P = D⁻¹A, so the result is exact even if the options
/// allow an estimate.
ReturnProbabilities random_walk_encoding(const BatchView& batch, const RandomWalkOptions& options);

}  // namespace goku::reference
