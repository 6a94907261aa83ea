#include "linalg/cg/bounded.hpp"

#include <cmath>
#include <vector>

#include "linalg/cg/jacobi.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// The energy of the flows that carry each column of r to the forest's roots, summed.
double routed_energy(Backend& backend, const SearchForest& forest, const ProbePanel& r) {
  const auto order = forest.order;
  const auto parent = forest.parent;
  const auto resistance = forest.resistance;
  // Flows are added as integers, so that the order in which siblings arrive cannot change them. No
  // flow exceeds the column's Σ|r|, which becomes 2⁶⁰ units.
  const auto unit = allocate<double>(backend, kProbeWidth);
  sum_columns<kProbeWidth>(
      backend, order.size(), [=] GOKU_DEVICE(Index u, int c) { return Sums{std::abs(r(u, c))}; },
      [=] GOKU_DEVICE(int c, Sums total) { unit[c] = 0x1p60 / larger(total.first, 1e-200); });
  const auto flow = allocate_panel<Key, kProbeWidth>(backend, order.size());
  for_cells<kProbeWidth>(backend, order.size(), [=] GOKU_DEVICE(Index i, int c) {
    flow(i, c) = Key(Index(r(order[i], c) * unit[c]));
  });
  for (std::size_t depth = forest.first.size() - 2; depth > 0; --depth) {
    const Index first = forest.first[depth];
    for_each(backend, forest.first[depth + 1] - first, [=] GOKU_DEVICE(Index k) {
      for (int c = 0; c < kProbeWidth; ++c)
        atomic_add(flow(parent[first + k], c), flow(first + k, c));
    });
  }
  const auto energy = allocate<double>(backend, kProbeWidth);
  sum_columns<kProbeWidth>(
      backend, order.size(),
      [=] GOKU_DEVICE(Index i, int c) {
        return Sums{resistance[i] * square(double(Index(flow(i, c))))};
      },
      [=] GOKU_DEVICE(int c, Sums total) { energy[c] = total.first / unit[c] / unit[c]; });
  double total = 0;
  for (const double column : download(backend, energy)) total += column;
  return total;
}

/// The energy that the steps had found by one read, over all the columns.
double energy_at(const Later<Column>& read) {
  double energy = 0;
  for (const Column& column : read.get()) {
    energy += column.status == Status::broken ? kInfinity : column.energy;
  }
  return energy;
}

/// The energy that is still to be found, if the gains go on falling as they did between the last
/// two stretches of `history`. A stretch of several steps evens out the method's uneven progress.
double energy_left(const std::vector<Later<Column>>& history) {
  const Index last = std::ssize(history) - 1;
  const Index stretch = larger<Index>(1, last / 5);
  const double middle = energy_at(history[last - stretch]);
  const double recent = energy_at(history[last]) - middle;
  const double earlier = middle - energy_at(history[last - 2 * stretch]);
  if (recent <= 0) return 0;
  return recent < earlier ? square(recent) / (earlier - recent) : kInfinity;
}

}  // namespace

std::optional<BoundedSolution> solve_bounded(Backend& backend, const System& system,
                                             const ProbePanel& b, EnergyError error) {
  const Level& level = system.levels.front();
  const CgState<float, kProbeWidth> state(backend, system, level);
  const NodePanel<float, kProbeWidth> right{state.b, system.position};
  for_cells<kProbeWidth>(backend, b.rows(),
                         [=] GOKU_DEVICE(Index u, int c) { right(u, c) = b(u, c); });
  reduce(backend, level.reduction, state.b);
  eliminated_energy(backend, level.reduction, state.b, state.settled);
  start_jacobi(backend, state);

  // A context that forbids the direct path is for comparing devices, so there the CPU checks for
  // convergence at the same steps as a GPU does.
  const int stride = (backend.direct ? kTuning : kGpuTuning).bounded_steps_per_read;
  Recording recording;
  // The state of the columns at each read. The history starts at the first read and not at step 0,
  // because the first steps gain far more than later steps and would predict too early an end.
  std::vector<Later<Column>> history;
  double wanted = error.expected;
  for (int step = 1; step <= kMostBoundedSteps; ++step) {
    // No column stops by itself, since only the sum of the columns' energies is judged.
    backend.repeat(recording, [&] { step_jacobi(backend, state, {Tolerance::energy, 0}, 1); });
    backend.solves.count_iterations(1);
    if (step % stride != 0) continue;
    backend.progress.tick();
    history.emplace_back(backend, state.columns);
    if (history.size() < 3) continue;
    const double energy = energy_at(history.back());
    if (!std::isfinite(energy)) break;
    const double left = energy_left(history);
    if (left > wanted * energy) continue;
    const double slack = routed_energy(backend, *system.forest, state.b);
    if (slack <= error.proven * energy) {
      substitute_back(backend, level.reduction, state.b, state.x);
      return BoundedSolution{{state.x, system.position}, slack};
    }
    // The upper bound shrinks about as the error does. So the bound is next computed when the error
    // has fallen by the factor that the bound was too large, with a margin of 2.
    wanted = left * error.proven / slack / 2;
  }
  return std::nullopt;
}

}  // namespace goku::GOKU_BACKEND
