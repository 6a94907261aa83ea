#pragma once

#include <vector>

#include "core/random.hpp"
#include "reference/graph.hpp"

namespace goku::reference {

/// (1 + cosine)/2 for each edge.
std::vector<double> similarities(const Network& graph, const FeatureRows& features);

std::vector<double> importances(const Network& graph, const std::vector<double>& resistance,
                                const FeatureRows& features);

std::vector<double> inclusion_probabilities(const std::vector<double>& scores, Index count);

Network sample_edges(const Network& graph, const std::vector<double>& scores, Index count,
                     Random random);

/// The paper's sampler, one draw after another. It uses its random numbers differently from the
/// backends, so the two agree only in distribution.
Network draw_until_distinct(const Network& graph, const std::vector<double>& scores, Index count,
                            Random random);

}  // namespace goku::reference
