#pragma once

#include "core/random.hpp"
#include "linalg/system.hpp"

namespace goku::GOKU_BACKEND {

/// The vector f that guides GOKU's choice of new edges. On each component it is a Fiedler vector of
/// norm √(size/n), whose Rayleigh quotient is within 10% of λ₂. Where λ₂ is repeated, f is the
/// projection of the start vector, random.centred(node), onto the eigenspace.
Buffer<double> fiedler_guide(Backend& backend, const System& system, Random random);

}  // namespace goku::GOKU_BACKEND
