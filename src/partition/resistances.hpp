#pragma once

// The edges' resistances by the random projections of analysis/resistance/projections.hpp, solved
// one column at a time.

#include "analysis/resistance/edge_resistances.hpp"
#include "partition/components.hpp"

namespace goku::cpu::partition {

/// Resistances with an RMS relative error of `error` over all ranks' edges. The solves' own error
/// is bounded on every edge, those of a weak cut included.
EdgeResistances edge_resistances(const Part& part, double error, Random random);

/// Resistances that are good enough to sample a latent graph by. Its random edges make it a small
/// world, so rough solves suffice.
Buffer<double> sampling_resistances(const Part& part, const SharedComponents& components,
                                    double error, Random random);

}  // namespace goku::cpu::partition
