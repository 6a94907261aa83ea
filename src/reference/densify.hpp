#pragma once

#include <vector>

#include "goku/rewire.hpp"
#include "reference/graph.hpp"

namespace goku::reference {

/// Gives each component of `graph` the weight that it has in `original`.
void scale_components(const Network& original, Network& graph);

Network densify(const Network& graph, const std::vector<double>& f, Index alpha, Key seed, int draw,
                Guide guide = Guide::fiedler);

Network densify_as_published(const Network& graph, const std::vector<double>& f, Index alpha,
                             Key seed);

}  // namespace goku::reference
