#pragma once

// The methods that the reference lacks, by their definitions in docs/methods.md, for tiny graphs.

#include <cstdint>
#include <functional>
#include <vector>

#include "cli/check/errors.hpp"
#include "goku/rewire.hpp"

namespace goku::cli::checks {

/// A number for each pair of nodes.
using Table = std::vector<Numbers>;

/// 1 for each edge, and otherwise 0.
Table adjacency_of(const GraphView& graph);

/// What a greedy method maximises over the pairs that are not edges.
using Scores = std::function<Table(const GraphView&)>;

/// Replays the steps of `result`, and gives the largest share by which an added edge scored under
/// the best pair. Either of two tied pairs is therefore right.
double greedy_shortfall(const GraphView& graph, const Rewired& result, std::int64_t steps,
                        const Scores& scores);

/// One of FoSR's power steps.
Numbers power_step(const GraphView& graph, Numbers x);
Table fosr_scores(const GraphView& graph, const Numbers& x);
/// For a connected graph.
Table gtr_scores(const GraphView& graph);

/// The adjacency after LASER, with ties going to the smaller node.
Table laser_adjacency(const GraphView& graph, std::int64_t radius, double density);

/// The adjacency of the triangles whose circumcircles hold no other point. `points` has x and y of
/// each in turn.
Table delaunay_adjacency(const Numbers& points);

}  // namespace goku::cli::checks
