#pragma once

// Decides whether a large graph's total resistance fell, from four probes, and from more only while
// the answer is open. The caller solves the probes, with one process's own solver or with PETSc on
// a partitioned graph.
//
// A probe z has the entries ±√size, minus each component's mean, and the mean of zᵀL⁺z is the total
// resistance. Four values are too few to show their own variance. But with A = size·L⁺ that
// variance is 2·Σ A_uv² over all u ≠ v, and a node's term y_u = z_u·(L⁺z)_u has the variance Σ_v
// A_uv². So twice the sum of the nodes' variances, each taken over the four probes, estimates the
// variance without bias.

#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>

#include "analysis/resistance/verifier.hpp"
#include "core/random.hpp"
#include "goku/resistance.hpp"
#include "linalg/probe_solver.hpp"

namespace goku::GOKU_BACKEND {

/// A solve gives a lower and an upper bound on a probe's value, which at first may be this share
/// apart. The bounds are tightened only if their gap keeps a verdict open.
inline constexpr double kFirstSlack = 0.03;

/// The probes of one panel, on the nodes of `components`, which are numbered from `first_node`.
template <class AnyComponents>
ProbePanel draw_probes(Backend& backend, const AnyComponents& components, Random random,
                       Index panel, Index first_node = 0) {
  const auto of = components.of;
  // One 32-bit random word gives eight consecutive nodes their signs in all four probes.
  const Index skipped = first_node % 8;
  const auto words = tabulate<std::uint32_t>(
      backend, divide_up(skipped + of.size(), 8),
      [=] GOKU_DEVICE(Index i) { return random.bits(Key(first_node / 8 + i), panel).low; });
  const auto sign = [=] GOKU_DEVICE(Id u, int c) {
    const auto place = Key(skipped + u);
    return float(2 * std::int32_t(words[Index(place / 8)] >> (place % 8 * kProbeWidth + c) & 1U) -
                 1);
  };
  const auto mean = mean_by_component<kProbeWidth>(backend, components, sign);
  const auto root_size = tabulate<double>(backend, components.count(), [=] GOKU_DEVICE(Index k) {
    return std::sqrt(double(components.size(k)));
  });
  const auto z = allocate_panel<float, kProbeWidth>(backend, of.size());
  for_cells<kProbeWidth>(backend, of.size(), [=] GOKU_DEVICE(Index u, int c) {
    z(u, c) = float(root_size[of[u]] * (sign(Id(u), c) - mean(of[u], c)));
  });
  return z;
}

/// Sums over panels of probes, from which a mean and its standard error follow.
struct ProbeSums {
  Index panels = 0;
  double energy = 0;
  /// By how much the true energy may exceed `energy`.
  double slack = 0;
  double variance = 0;

  void operator+=(const ProbeSums& more);
  [[nodiscard]] TotalResistance estimate() const;
};

/// The sums of one panel's zᵀx, or of its zᵀ(x − less) where `less` is not empty.
ProbeSums sum_panel(Backend& backend, const ProbePanel& z, const ProbeSolution& solved,
                    const ProbePanel& less = {});

/// One panel's sums on the output, on the input, and on their difference.
struct PanelSums {
  ProbeSums after;
  ProbeSums before = {};
  ProbeSums rise = {};
};

/// Solves the probes of a panel on the output, and on the input too if `paired` is set. `proven` is
/// the share by which a solve's energy may fall short of the true energy.
using SolvePanel = std::function<PanelSums(Index panel, double proven, bool paired)>;

/// Decides whether total resistance fell. `first` has the sums of the input's panel 0, unless the
/// input's total is exact.
Verdict judge_by_probes(const ProbeSums& first, std::optional<double> exact_before,
                        std::optional<double> exact_after, const SolvePanel& solve);

/// A change of zero, with `total` both before and after, for a rewiring that returns its input.
ResistanceChange no_change_from(const TotalResistance& total);

}  // namespace goku::GOKU_BACKEND
