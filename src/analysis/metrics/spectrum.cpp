#include "analysis/metrics/spectrum.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/tuning.hpp"
#include "linalg/eigen/lanczos.hpp"
#include "linalg/eigen/lanczos_record.hpp"
#include "linalg/eigen/small_components.hpp"

namespace goku::GOKU_BACKEND {
namespace {

constexpr int kProbes = 16;
/// How many of the largest eigenvalues come from the values of all probes pooled, and not from
/// their mean. On graphs with hubs, about this many stand far apart.
constexpr Index kPooled = 32;

/// Lanczos on L from a panel of random signs. Returns α and β for each step and column.
std::vector<LanczosStep> run_probes(Backend& backend, const LaplacianMatrix<double>& matrix,
                                    Random random, int panel, Index steps) {
  const Index n = matrix.rows.count;
  const auto signs = tabulate<Key>(
      backend, n, [=] GOKU_DEVICE(Index u) { return random.bits(Key(u), panel).low; });
  const auto start = tabulate<double>(backend, n * kProbes, [=] GOKU_DEVICE(Index cell) {
    return (signs[cell / kProbes] >> (cell % kProbes) & 1U) != 0 ? 1 : -1;
  });
  LanczosRuns runs(LaplacianSpace<kProbes, false>{backend, matrix}, start, kProbes, steps);
  while (runs.state.steps < steps) runs.step();
  return runs.read();
}

}  // namespace

bool suits_exact_spectrum(Backend& backend, const Components& components, bool quick) {
  if (quick && largest_size(backend, components) > kMaxQuickSpectrum) return false;
  const Sums cost = sums(backend, components.count(), [=] GOKU_DEVICE(Index c) {
    const auto size = double(components.size(c));
    return Sums{size * size * size, size * size};
  });
  // The first sum is the work, and the second is the number of cells in the dense matrices.
  return cost.first <= std::pow(kMaxExactSpectrum, 3) && cost.second <= 1e8;
}

std::vector<double> exact_spectrum(Backend& backend, const Edges& edges,
                                   const Components& components) {
  // A component's eigenvalues are stored at the positions of its members. Its eigenvalue 0 is the
  // initial value at the first of those positions.
  const auto values = filled(backend, edges.nodes, 0.0);
  const DenseRequest request{.max_size = kMaxExactSpectrum, .vectors = false};
  for (const SpectrumBatch& batch : small_spectra(backend, edges, components, request).batches) {
    for_each(backend, batch.values.size(), [=] GOKU_DEVICE(Index i) {
      const Index c = batch.components[i / batch.size];
      const Index place = components.rows.begin(c) + 1 + i % batch.size;
      if (place < components.rows.end(c)) values[place] = batch.values[i];
    });
  }
  std::vector<double> spectrum = download(backend, values);
  std::sort(spectrum.begin(), spectrum.end());
  return spectrum;
}

std::vector<double> estimate_spectrum(Backend& backend, const Edges& edges, Random random,
                                      Quadrature effort) {
  const auto matrix = make_laplacian(backend, edges, false).as<double>();
  const int probes = effort.panels * kProbes;
  std::vector<double> spectrum(edges.nodes);
  std::vector<double> largest;
  for (int panel = 0; panel < effort.panels; ++panel) {
    const auto steps = run_probes(backend, matrix, random, panel, effort.steps);
    for (int c = 0; c < kProbes; ++c) {
      LanczosRecord record;
      for (std::size_t i = c; i < steps.size(); i += kProbes) record.add(steps[i]);
      const std::vector<double> one = record.quantiles(edges.nodes);
      for (Index i = 0; i < edges.nodes; ++i) spectrum[i] += one[i] / probes;
      largest.insert(largest.end(), one.end() - smaller(edges.nodes, 8 * kPooled), one.end());
    }
  }
  // A probe may miss an isolated eigenvalue, or count it twice. Averaging over the probes would
  // then blend that eigenvalue with the next, so the largest eigenvalues are read from one sorted
  // list of all the probes' values.
  std::ranges::sort(largest, std::greater{});
  for (Index i = 0; i < smaller(edges.nodes, kPooled); ++i) {
    spectrum[edges.nodes - 1 - i] = largest[i * probes + probes / 2];
  }
  std::ranges::sort(spectrum);
  return spectrum;
}

double relative_distance(const std::vector<double>& from, const std::vector<double>& to) {
  double difference = 0;
  double norm = 0;
  for (std::size_t i = 0; i < from.size(); ++i) {
    difference += square(to[i] - from[i]);
    norm += square(from[i]);
  }
  return difference == 0 ? 0 : std::sqrt(difference / norm);
}

double quick_spectral_error(Backend& backend, const Edges& before, const Edges& after, Key seed) {
  if (before.count() == 0) return 0;
  backend.progress.enter("spectrum");
  const Components components = find_components(backend, before);
  const bool exact = suits_exact_spectrum(backend, components, true);
  const auto spectrum = [&](const Edges& edges) {
    return exact ? exact_spectrum(backend, edges, components)
                 : estimate_spectrum(backend, edges, {seed, Purpose::quadrature}, {1, 48});
  };
  return relative_distance(spectrum(before), spectrum(after));
}

}  // namespace goku::GOKU_BACKEND
