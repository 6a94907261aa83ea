#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "goku/context.hpp"
#include "goku/graph.hpp"
#include "goku/solver_report.hpp"

namespace goku {

/// The options of the GOKU paper's model, in which the observed graph is a sample of a latent
/// graph's edges.
struct LikelihoodOptions {
  /// The number q ≥ 1 of edges sampled with replacement. The default is the q that leaves, in
  /// expectation, half an edge fewer than the two graphs share.
  std::optional<double> samples = std::nullopt;
  /// The seed that chooses the Fiedler vector where λ₂ is repeated.
  std::uint64_t seed = 0;
};

/// Σ_kept ln(1 − (1 − p)^q) + q·Σ_missing ln(1 − p), with p as Sampling::uss has it.
struct Likelihood {
  /// −∞ if the observed graph has an edge that the latent one lacks.
  double log_likelihood = 0;
  double samples = 0;
  std::vector<std::string> warnings;
  SolverReport solver = {};
};

/// How likely it is that sampling from `latent` leaves exactly the edges of `observed`.
template <Memory M = Memory::host>
Likelihood likelihood(const Context& context, const BasicGraphView<M>& observed,
                      const BasicGraphView<M>& latent, const LikelihoodOptions& options = {});

}  // namespace goku
