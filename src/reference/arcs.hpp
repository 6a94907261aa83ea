#pragma once

// The reference versions of the functions in graph/arcs.hpp, written with a map and a sort.

#include "core/arcs.hpp"
#include "goku/graph.hpp"

namespace goku::reference {

Arcs list_arcs(const GraphView& input, const MadeGraph& made, ArcRule rule);

SharedArray<double> values_by_column(const GraphView& input, const MadeGraph& made,
                                     const double* values);

}  // namespace goku::reference
