#pragma once

#include <cstdint>

#include "linalg/eigen/eigenpairs.hpp"

namespace goku::GOKU_BACKEND {

/// Finds the pairs of the small components whose factors have little fill, such as molecules, with
/// a team for each component. It reads the Laplacian and the mass of `out`, and writes the unit
/// eigenvectors of M^-½·L·M^-½. A component that has an edge may still lack its pairs, because it
/// did not suit the method or failed its checks. The function flags such components in `left`, and
/// returns a list of them.
Buffer<Id> bisect_small_components(Backend& backend, const Components& components,
                                   const FiedlerOptions& options, const ComponentPairs& out,
                                   const Buffer<std::uint8_t>& left);

}  // namespace goku::GOKU_BACKEND
