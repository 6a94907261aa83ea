#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/types.hpp"
#include "goku/recommend.hpp"

namespace goku {

/// The message with which the command and the Python package refuse a collection of graphs.
/// docs/recommend.md has the evidence.
inline constexpr const char* kWhyNoCollections =
    "recommend takes one graph with labels on its nodes, and not a collection of graphs. On "
    "collections its trials miss gains that training finds, so train with and without hierarchy";

/// A graph that a network could be given.
struct Candidate {
  std::string name;
  /// The method that makes the graph. It is empty for "none" and "mlp".
  std::optional<MethodOptions> method = std::nullopt;
  std::vector<Setting> options = {};
};

/// Throws InputError for a name that no candidate has.
void check_candidate_names(const std::vector<std::string>& names);

/// "none" and then the candidates that `options` asks for, on a graph of this size. For each
/// candidate that is left out, a sentence is added to `skipped`.
std::vector<Candidate> list_candidates(const RecommendOptions& options, Index nodes, Index edges,
                                       std::vector<std::string>& skipped);

}  // namespace goku
