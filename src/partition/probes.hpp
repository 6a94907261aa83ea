#pragma once

// Total resistance from random probes, as in analysis/resistance/probe_verdict.hpp.
//
// A solve's error is bounded from its residual r alone, so the bound holds for any method that the
// user's options choose. For a probe of entries ±1, the energy falls short by rᵀL⁺r ≤ ‖r‖²/λ₂ on
// each component. The probe's expected energy there is tr L⁺, which is at least 1/λ₂. So if
// ‖r‖² ≤ δ, the solve misses at most the share δ of the total resistance.

#include <memory>

#include "analysis/resistance/probe_verdict.hpp"
#include "partition/solver.hpp"

namespace goku::cpu::partition {

/// A partitioned graph with the solver for its probes, which is set up when it is first needed.
class ProbedPart {
 public:
  ProbedPart(Part part, const SharedComponents& components, PartedSolver::Shape shape)
      : part_(std::move(part)), components_(components), shape_(shape) {}

  [[nodiscard]] ProbePanel draw(Random random, Index panel) const;
  /// L⁺z, where the energy falls short by at most the share `proven` of the total resistance.
  ProbeSolution solve(const ProbePanel& z, double proven);
  /// What sum_panel() gives on the whole graph.
  [[nodiscard]] ProbeSums sum(const ProbePanel& z, const ProbeSolution& solved,
                              const ProbePanel& less = {}) const;
  /// Frees the solver.
  void release() { solver_.reset(); }

 private:
  Part part_;
  const SharedComponents& components_;
  PartedSolver::Shape shape_;
  std::unique_ptr<PartedSolver> solver_;
};

/// Adds probes until the standard error is `error` of the total.
TotalResistance measure_total(const Part& part, double error, Random random);

}  // namespace goku::cpu::partition
