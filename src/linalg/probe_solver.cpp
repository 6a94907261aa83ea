#include "linalg/probe_solver.hpp"

#include <cmath>

namespace goku::GOKU_BACKEND {
namespace {

template <class T>
ProbePanel centred(Backend& backend, const Components& components,
                   const NodePanel<T, kProbeWidth>& x) {
  const auto mean = mean_by_component<kProbeWidth>(
      backend, components, [=] GOKU_DEVICE(Id u, int c) { return x(u, c); });
  const auto of = components.of;
  const auto out = allocate_panel<float, kProbeWidth>(backend, of.size());
  for_cells<kProbeWidth>(backend, of.size(), [=] GOKU_DEVICE(Index u, int c) {
    out(u, c) = float(x(u, c) - mean(of[u], c));
  });
  return out;
}

template <class T>
ProbePanel solve_unbounded(Backend& backend, const System& system, const ProbePanel& b,
                           double error) {
  PanelSolver<T, kProbeWidth> solver(backend, system);
  const auto right = solver.b();
  if constexpr (std::is_same_v<T, float>) {
    for_cells<kProbeWidth>(backend, b.rows(),
                           [=] GOKU_DEVICE(Index u, int c) { right(u, c) = b(u, c); });
  } else {
    // Rounding to fp32 has left b a small mean, which a weak cut would magnify in fp64.
    const auto mean = mean_by_component<kProbeWidth>(
        backend, system.components, [=] GOKU_DEVICE(Id u, int c) { return b(u, c); });
    const auto of = system.components.of;
    for_cells<kProbeWidth>(backend, b.rows(), [=] GOKU_DEVICE(Index u, int c) {
      right(u, c) = b(u, c) - mean(of[u], c);
    });
  }
  solver.solve({Tolerance::energy, std::sqrt(error)});
  return centred(backend, system.components, solver.x());
}

}  // namespace

ProbeSolution solve_probes(Backend& backend, System& system, const ProbePanel& b,
                           EnergyError error) {
  if (system.forest) {
    if (const auto found = solve_bounded(backend, system, b, error)) {
      return {centred(backend, system.components, found->x), found->slack};
    }
    backend.solves.note_fallback("multigrid, since Jacobi converged too slowly");
    // The old solver's memory is freed before the new solver is set up.
    system = {system.edges, system.components};
    system = make_system(backend, system.edges, {.precise = false, .may_factor = false},
                         {&system.components});
  }
  return {in_fastest_precision(backend, system, [&](auto zero) {
    return solve_unbounded<decltype(zero)>(backend, system, b, error.expected);
  })};
}

}  // namespace goku::GOKU_BACKEND
