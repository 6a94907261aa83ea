#include "analysis/resistance/probe_verdict.hpp"

#include "analysis/resistance/has_fallen.hpp"
#include "analysis/resistance/total_resistance.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// The bounds on the probes are never asked to be closer than this share.
constexpr double kLeastSlack = 5e-4;
/// Where two graphs differ in few edges, a few products z_u·z_v make up the difference of their
/// probes. In one panel in eight, such a product has the same sign in all four probes, so that
/// panel shows too little variance. A paired verdict, for which both graphs take the same probes,
/// therefore waits for this many panels.
constexpr Index kLeastPairedPanels = 4;

/// The fall must exceed this many of the output's standard errors. Where one weak cut holds most of
/// the output's total, k probes may all happen to miss the cut, and then understate the total and
/// its error together. By the χ² law with k degrees of freedom, this margin leaves a chance of
/// under 1 in 600 that they pass.
double margin_for(Index panels) { return 3.5 + 18.0 / double(kProbeWidth * panels); }

}  // namespace

void ProbeSums::operator+=(const ProbeSums& more) {
  panels += more.panels;
  energy += more.energy;
  slack += more.slack;
  variance += more.variance;
}

TotalResistance ProbeSums::estimate() const {
  const auto probes = double(kProbeWidth * panels);
  return {energy / probes, std::sqrt(variance / double(panels) / probes), false};
}

ProbeSums sum_panel(Backend& backend, const ProbePanel& z, const ProbeSolution& solved,
                    const ProbePanel& less) {
  const auto x = solved.x;
  const Sums found = sums(backend, z.rows(), [=] GOKU_DEVICE(Index u) {
    Sums moments;
    for (int c = 0; c < kProbeWidth; ++c) {
      const double y = double(z(u, c)) * (x(u, c) - (less.cells.empty() ? 0 : less(u, c)));
      moments += {y, y * y};
    }
    return Sums{moments.first, moments.second - square(moments.first) / kProbeWidth};
  });
  // Each product z_u·z_v lies in the terms of both its nodes. Their two variances add up to half of
  // the variance that the product gives to the sum.
  return {1, found.first, solved.slack, 2 * larger(found.second, 0.0) / (kProbeWidth - 1)};
}

Verdict judge_by_probes(const ProbeSums& first, std::optional<double> exact_before,
                        std::optional<double> exact_after, const SolvePanel& solve) {
  ProbeSums before;
  ProbeSums after;
  ProbeSums rise;
  double proven = kFirstSlack;
  // The first verdict needs no new solve with the input, but its two estimates share no probes.
  // If it is open, both graphs take the same probes from then on, and their noise largely cancels.
  for (bool paired = false;; paired = true) {
    const PanelSums panel = solve(1 + after.panels, proven, paired);
    after += panel.after;
    before += panel.before;
    rise += panel.rise;
    const TotalResistance output = after.estimate();
    const TotalResistance input = paired         ? before.estimate()
                                  : exact_before ? TotalResistance{*exact_before}
                                                 : first.estimate();
    const TotalResistance difference =
        paired ? rise.estimate()
               : TotalResistance{output.value - input.value,
                                 std::hypot(input.standard_error, output.standard_error)};
    const ResistanceChange change =
        change_between(input, output, difference, exact_before, exact_after);

    const double error = change.change_standard_error;
    const double fall = change.before - change.after;
    const double slack = after.slack / double(kProbeWidth * after.panels);
    ResistanceChange at_worst = change;
    at_worst.after += slack;
    if (has_fallen(at_worst) && (!paired || after.panels >= kLeastPairedPanels) &&
        fall - slack > margin_for(after.panels) * smaller(error, change.standard_error_after)) {
      return {change, true};
    }
    // The draw is refused early if even kMaxProbes probes are unlikely to show a fall.
    const double last_error = error * std::sqrt(double(kProbeWidth * after.panels) / kMaxProbes);
    if (!(fall + 2 * error > (paired ? 3.5 * last_error : 0)) ||
        kProbeWidth * after.panels >= kMaxProbes) {
      return {change, false};
    }
    const bool tightens = slack > larger(error, fall / 2) && proven > 2 * kLeastSlack;
    if (tightens) proven /= 10;
    // Sums from looser solves, or from unpaired probes, cannot be mixed with the next ones.
    if (tightens || !paired) before = after = rise = {};
  }
}

ResistanceChange no_change_from(const TotalResistance& total) {
  return {total.value, total.value, 0, total.exact, total.standard_error, total.standard_error};
}

}  // namespace goku::GOKU_BACKEND
