#pragma once

#include "graph/components.hpp"
#include "linalg/laplacian.hpp"

namespace goku::GOKU_BACKEND {

/// The fraction of a gap that has_gap() guarantees. To guarantee the whole gap would take endless
/// steps where an eigenvalue lies at the gap's edge.
inline constexpr double kSureShareOfGap = 0.3;

/// Returns false if D⁻¹L is found to have an eigenvalue in (0, gap). True means that there is no
/// eigenvalue in (0, kSureShareOfGap·gap), and is wrong with a probability of about 1%.
bool has_gap(Backend& backend, const Edges& edges, const Components& components,
             const Laplacian& laplacian, double gap);

}  // namespace goku::GOKU_BACKEND
