#pragma once

#include "core/random.hpp"
#include "graph/components.hpp"
#include "linalg/multigrid/hierarchy.hpp"

namespace goku::GOKU_BACKEND {

/// Rewiring's guide f: on each component a Fiedler vector, of norm √(size/n), whose Rayleigh
/// quotient is within 10% of λ₂. Where λ₂ is repeated, it is the projection of the start vector,
/// random.centred(node), onto the eigenspace. `hierarchy` belongs to `edges`.
Buffer<double> fiedler_guide(Backend& backend, const Edges& edges, const Components& components,
                             const Hierarchy& hierarchy, Random random);

}  // namespace goku::GOKU_BACKEND
