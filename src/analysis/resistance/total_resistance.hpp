#pragma once

#include <initializer_list>
#include <memory>
#include <optional>
#include <vector>

#include "analysis/resistance/verifier.hpp"
#include "core/random.hpp"
#include "goku/resistance.hpp"
#include "goku/rewire.hpp"
#include "linalg/solver.hpp"

namespace goku::GOKU_BACKEND {

/// A change that this many probes cannot show is too small to be worth a rewiring.
inline constexpr Index kMaxProbes = 128;

struct ExactTotal {
  double total;
  /// The edges' resistances, where a factor gave them along with the total. Otherwise empty.
  Buffer<double> of_edges = {};
};

/// The exact total resistance, if the system has a factor, or if elimination leaves few nodes and
/// the weights span a small range. Otherwise the result is empty. A `precise` total is good to
/// 1e-9, and any other to the digits that a report shows.
std::optional<ExactTotal> exact_total(Backend& backend, const System& system, bool precise);

/// A graph's total resistance, Σ size·tr L⁺ over its components: exact where a factor is cheap or
/// elimination leaves few nodes, and otherwise the mean of probes zᵀL⁺z with z = ±√size, which are
/// solved as they are asked for.
class ResistanceProbes {
 public:
  /// Probes come in panels of this many.
  static constexpr int kPanel = 16;

  /// Graphs with the same components and `random` get the same probes. `system` was set up for
  /// `workload`. If the workload is precise, an exact total must be good to 1e-9.
  ResistanceProbes(Backend& backend, const System& system, const Workload& workload, Random random);

  [[nodiscard]] const std::optional<double>& exact() const { return exact_; }
  /// Solves until each graph has `count` probes. Ranks take a panel each, and so may solve more.
  static void solve(std::initializer_list<ResistanceProbes*> graphs, Index count);
  [[nodiscard]] double probe(Index i) const { return probes_[i]; }

 private:
  std::vector<double> solve_panel(Index panel);

  Backend& backend_;
  Edges edges_;
  Components components_;
  Random random_;
  Workload workload_;
  /// The system is dropped where memory matters, and set up again if another panel is needed.
  std::optional<System> system_;
  std::optional<double> exact_;
  std::vector<double> probes_;
};

/// Combines the estimates of two totals and of their difference. If one total is exact, the other
/// is either its own estimate or the exact total shifted by the difference, whichever has the
/// smaller standard error.
ResistanceChange change_between(TotalResistance before, TotalResistance after, TotalResistance rise,
                                std::optional<double> exact_before,
                                std::optional<double> exact_after);

/// Compares two graphs with the same components. Probes are added until the sign of the change is
/// clear, up to kMaxProbes.
ResistanceChange measure_change(ResistanceProbes& before, ResistanceProbes& after);

/// A Verifier that goes by measure_change(). `input` was set up for `workload`.
std::unique_ptr<Verifier> make_precise_verifier(Backend& backend, const System& input,
                                                const Workload& workload, Key seed);

/// Adds probes until the relative standard error is at most `error`, or there are `most_probes`.
/// The total is found exactly instead if that takes fewer solves.
TotalResistance measure_total(Backend& backend, const System& system, double error,
                              Index most_probes, Random random);

/// Like the overload above, but sets up the solver itself and follows the caller's options.
TotalResistance measure_total(Backend& backend, const Edges& edges,
                              const ResistanceOptions& options);

#ifdef GOKU_BACKEND_CPU
ExactTotal total_by_factor(Backend& backend, const Components& components, const Factor& factor);
#endif

}  // namespace goku::GOKU_BACKEND
