#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/types.hpp"
#include "goku/recommend.hpp"

namespace goku {

/// The command and the Python package refuse a collection in these words. docs/recommend.md has the
/// evidence.
inline constexpr const char* kWhyNoCollections =
    "recommend takes one graph with labels on its nodes, and not a collection of graphs. On "
    "collections its trials miss gains that training finds, so train with and without hierarchy";

/// A graph that a network could be given.
struct Candidate {
  std::string name;
  /// It is empty for "none" and "mlp".
  std::optional<MethodOptions> method = std::nullopt;
  std::vector<Setting> options = {};
};

/// Throws InputError for a name that no candidate has.
void check_candidate_names(const std::vector<std::string>& names);

/// "none" and then the candidates that `options` asks for, on a graph of this size. It adds a
/// sentence to `skipped` for each that it leaves out.
std::vector<Candidate> list_candidates(const RecommendOptions& options, Index nodes, Index edges,
                                       std::vector<std::string>& skipped);

}  // namespace goku
