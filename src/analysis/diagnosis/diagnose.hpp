#pragma once

#include "goku/diagnose.hpp"
#include "graph/edges.hpp"

namespace goku::cpu {

/// Fills in the whole Diagnosis except for its warnings.
Diagnosis diagnose(Backend& backend, const Edges& edges, const DiagnoseOptions& options);

/// The start of a sentence, as in "Most pairs of nodes are within 4 hops".
std::string reach_in_words(Index diameter, double share_within_layers, Index layers);

}  // namespace goku::cpu
