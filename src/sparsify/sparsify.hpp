#pragma once

#include <optional>

#include "goku/sparsify.hpp"
#include "graph/input.hpp"

namespace goku::GOKU_BACKEND {

/// The fields of goku::Sparsified, in the backend's memory.
struct Sparsification {
  Derived sample;
  int draws = 0;
  std::optional<double> epsilon = std::nullopt;
};

Sparsification sparsify(Backend& backend, const Edges& edges, const Features& features,
                        const SparsifyOptions& options, std::vector<std::string>& warnings);

}  // namespace goku::GOKU_BACKEND
