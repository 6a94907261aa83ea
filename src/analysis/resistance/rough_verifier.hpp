#pragma once

// Decides within one process whether a large graph's total resistance fell, by the rule in
// probe_verdict.hpp.

#include <optional>

#include "analysis/resistance/probe_verdict.hpp"

namespace goku::GOKU_BACKEND {

/// One graph of a comparison, with the solver for its probes.
class ProbedGraph {
 public:
  ProbedGraph(Backend& backend, const System& system, const Workload& workload);

  /// `proven` is the share by which the solve's energy may fall short of the true energy.
  ProbeSolution solve(const ProbePanel& z, double proven);
  /// Frees the solver, which is set up again if it is needed.
  void release() { system_.reset(); }
  [[nodiscard]] System& system();
  [[nodiscard]] const Components& components() const { return components_; }

 private:
  Backend& backend_;
  Edges edges_;
  Components components_;
  Workload workload_;
  std::optional<System> system_;
};

class RoughVerifier final : public Verifier {
 public:
  /// `input` was set up for `workload`.
  RoughVerifier(Backend& backend, const System& input, const Workload& workload, Key seed);

  /// The guide for the new edges. It comes from probes that no output is judged by, since an output
  /// would look better along the very vectors that chose its edges.
  Buffer<double> find_guide();
  /// Finds the input's total exactly, where that is cheap. Returns the exact resistances of the
  /// input's edges if those come with the total, and otherwise nothing.
  Buffer<double> invert_input();
  /// Returns the input's total resistance, which is measured now if it is not yet known. It also
  /// frees the input's solver if that would take too much memory to keep.
  double finish_input();

  Verdict judge(const Edges& output, const Workload& workload, const KnownParts& known) override;
  ResistanceChange unchanged() override;

 private:
  Backend& backend_;
  Random random_;
  ProbedGraph input_;
  std::optional<double> exact_;
  /// The sums of the input's first panel of probes, from which find_guide() also makes the guide.
  ProbeSums first_;
};

}  // namespace goku::GOKU_BACKEND
