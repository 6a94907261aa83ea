#pragma once

#include "partition/part.hpp"

namespace goku::cpu::partition {

/// The edges that sample_edges() would keep of the whole graph: exactly `count` on all ranks, a
/// spanning forest among them. Returns this rank's, between the part's nodes.
Derived sample_edges(const Part& part, const Buffer<double>& scores, Index count, Random random);

}  // namespace goku::cpu::partition
