#pragma once

// For work on one graph that is divided among ranks.

#include "core/random.hpp"
#include "graph/edges.hpp"

namespace goku::GOKU_BACKEND {

/// Throws on all ranks unless all have this graph and these random numbers.
void expect_same_work(Backend& backend, const Edges& edges, Random random);

/// The sum of all ranks' arrays.
Buffer<Sums> sum_over_ranks(Backend& backend, const Buffer<Sums>& own);

}  // namespace goku::GOKU_BACKEND
