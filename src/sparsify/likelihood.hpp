#pragma once

#include "goku/likelihood.hpp"
#include "graph/edges.hpp"

namespace goku::GOKU_BACKEND {

Likelihood likelihood(Backend& backend, const Edges& observed, const Edges& latent,
                      const LikelihoodOptions& options);

}  // namespace goku::GOKU_BACKEND
