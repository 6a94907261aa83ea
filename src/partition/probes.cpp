#include "partition/probes.hpp"

#include <array>
#include <cmath>

#include "core/convergence.hpp"

namespace goku::cpu::partition {

ProbePanel ProbedPart::draw(Random random, Index panel) const {
  return draw_probes(part_.backend(), components_, random, panel, part_.first_node());
}

ProbeSolution ProbedPart::solve(const ProbePanel& z, double proven) {
  Backend& backend = part_.backend();
  if (!solver_) solver_ = std::make_unique<PartedSolver>(part_, components_, shape_);
  const Index n = z.rows();
  const auto& of = components_.of;
  const auto root_size = tabulate<double>(backend, components_.count(),
                                          [&](Index c) { return std::sqrt(components_.sizes[c]); });
  const auto centre = [&](const Buffer<double>& values) {
    const auto mean =
        mean_by_component<1>(backend, components_, [&](Id u, int) { return values[u]; });
    for_each(backend, n, [&](Index u) { values[u] -= mean(of[u], 0); });
  };
  ProbeSolution out;
  for (int c = 0; c < kProbeWidth; ++c) {
    // Rounding to fp32 has left z a small mean, for which there is no solution.
    const auto b =
        tabulate<double>(backend, n, [&](Index u) { return z(u, c) / root_size[of[u]]; });
    centre(b);
    const PartedSolver::Solution found =
        solver_->solve(b, PartedSolver::Norm::plain, std::sqrt(proven));
    centre(found.x);
    // The first solve may set up multigrid, which needs all the memory that can be spared.
    if (c == 0) out.x = allocate_panel<float, kProbeWidth>(backend, n);
    for_each(backend, n, [&](Index u) { out.x(u, c) = float(found.x[u] * root_size[of[u]]); });
    // bᵀL⁺b = bᵀx + xᵀr + rᵀL⁺r. Conjugate gradients leave xᵀr at 0, but other methods need not.
    const Sums terms = sums(backend, n, [&](Index u) {
      const double scaled = components_.sizes[of[u]] * found.x[u];
      return Sums{scaled * b[u], scaled * found.residual[u]};
    });
    const double energy = part_.peers->sum(terms.first);
    const double missed = square(solver_->norm_of(found.residual, PartedSolver::Norm::plain));
    out.slack += std::abs(part_.peers->sum(terms.second)) + energy * missed / (1 - missed);
  }
  shape_ = solver_->shape();
  return out;
}

ProbeSums ProbedPart::sum(const ProbePanel& z, const ProbeSolution& solved,
                          const ProbePanel& less) const {
  const ProbeSums own = sum_panel(part_.backend(), z, solved, less);
  std::array all{own.energy, own.variance};
  part_.peers->link.sum(all);
  if (!std::isfinite(all[0] + all[1])) fail_on_weights("the total resistance overflowed");
  return {own.panels, all[0], own.slack, all[1]};
}

TotalResistance measure_total(const Part& part, double error, Random random) {
  // Fewer probes can all miss one weak cut, and then understate their own error.
  constexpr Index kLeastPanels = 8;
  part.backend().progress.enter("total resistance");
  const SharedComponents components = find_components(part);
  ProbedPart graph(part, components, PartedSolver::Shape::unknown);
  for (ProbeSums sums;;) {
    const ProbePanel z = graph.draw(random, sums.panels);
    sums += graph.sum(z, graph.solve(z, error / 10));
    const TotalResistance total = sums.estimate();
    if (sums.panels >= kLeastPanels && total.standard_error <= error * total.value) return total;
  }
}

}  // namespace goku::cpu::partition
