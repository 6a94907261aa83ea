// Tests for a spectral gap. Lanczos on D⁻¹L either finds a Ritz value below the gap, or shows that
// no eigenvalue lies far below the gap.

#include "linalg/cg/spectral_gap.hpp"

#include <cmath>

#include "core/random.hpp"
#include "linalg/eigen/lanczos.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// A random vector in which every eigenvector is equally present, except the constant vectors,
/// which are removed.
Buffer<double> start_vector(Backend& backend, const Edges& edges, const Components& components,
                            const Buffer<double>& inverse_degree) {
  const Random random{0, Purpose::conditioning};
  const auto v = tabulate<double>(backend, edges.nodes, [=] GOKU_DEVICE(Index u) {
    return random.centred(Key(u)) * std::sqrt(inverse_degree[u]);
  });
  const auto degree = tabulate<double>(backend, edges.nodes, [=] GOKU_DEVICE(Index u) {
    return inverse_degree[u] > 0 ? 1 / inverse_degree[u] : 1;
  });
  const auto volume =
      sum_by_component<1>(backend, components, [=] GOKU_DEVICE(Id u, int) { return degree[u]; });
  const auto mass = sum_by_component<1>(backend, components,
                                        [=] GOKU_DEVICE(Id u, int) { return degree[u] * v[u]; });
  return tabulate<double>(backend, edges.nodes, [=] GOKU_DEVICE(Index u) {
    return v[u] - mass(components.of[u], 0) / volume(components.of[u], 0);
  });
}

}  // namespace

bool has_gap(Backend& backend, const Edges& edges, const Components& components,
             const Laplacian& laplacian, double gap) {
  if (edges.count() == 0) return true;
  const auto matrix = laplacian.as<double>();
  // With a probability of about 1%, a random unit vector's component along a given eigenvector is
  // smaller than this.
  const double unlikely = 0.01 / std::sqrt(double(edges.nodes));
  // A graph that takes longer to decide is too near the threshold for Jacobi to be the better
  // choice.
  const int most_steps = static_cast<int>(std::log(1 / unlikely) / std::sqrt(gap));
  LanczosRuns run(LaplacianSpace<1, true>{backend, matrix},
                  start_vector(backend, edges, components, matrix.inverse_degree), 1, most_steps);
  Beyond found = Beyond::unknown;
  for (int step = 1; step <= most_steps && found == Beyond::unknown; ++step) {
    // A GPU runs ahead between reads. The verdict still comes from the first step that gives one.
    if (step > run.state.steps) {
      const int end = smaller(most_steps, step + 4 * (Backend::kStepsPerCheck - 1));
      while (run.state.steps < end) run.step();
    }
    const Tridiagonal t{step, run.read().data()};
    found = t.look(Side::below, gap, 0) == Beyond::something
                ? Beyond::something
                : t.look(Side::below, kSureShareOfGap * gap, unlikely);
  }
  return found == Beyond::nothing;
}

}  // namespace goku::GOKU_BACKEND
