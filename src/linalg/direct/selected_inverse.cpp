#include "linalg/direct/selected_inverse.hpp"

#include <limits>

namespace goku::GOKU_BACKEND {
namespace {

/// Resistances between a reduction's rows. The rows of the core come first, and a node that left
/// earlier has a later row.
struct SelectedInverse {
  static constexpr Index kWidth = kMaxEliminatedDegree;
  static constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

  Index core;
  /// The core's grounded inverse. It is empty if that inverse is not known.
  Buffer<double> core_inverse;
  /// For each row past the core's: its neighbours when it left, and the resistance to each.
  Buffer<Id> neighbour;
  Buffer<double> to_neighbour;
  /// The grounded inverse's diagonal, for the same rows.
  Buffer<double> to_ground;

  [[nodiscard]] GOKU_DEVICE double in_core(Index a, Index b) const {
    return core_inverse.empty() ? double{kUnknown} : core_inverse[a * core + b];
  }
  [[nodiscard]] GOKU_DEVICE double grounded(Index a) const {
    return a < core ? in_core(a, a) : to_ground[a - core];
  }
  /// The resistance between two rows, which an edge must have joined at some stage of the
  /// elimination.
  [[nodiscard]] GOKU_DEVICE double between(Index a, Index b) const {
    const Index left = larger(a, b) - core;
    if (left < 0) return in_core(a, a) + in_core(b, b) - 2 * in_core(a, b);
    for (Index slot = left * kWidth; slot < (left + 1) * kWidth; ++slot) {
      if (neighbour[slot] == smaller(a, b)) return to_neighbour[slot];
    }
    return kUnknown;
  }
};

SelectedInverse invert_selected(Backend& backend, const Reduction& reduction,
                                const Buffer<double>& core_inverse) {
  constexpr int kWidth = SelectedInverse::kWidth;
  const Index rows = reduction.position.size();
  const Index core = reduction.rounds.empty() ? rows : reduction.rounds.back().first;
  const SelectedInverse known{core, core_inverse, allocate<Id>(backend, (rows - core) * kWidth),
                              allocate<double>(backend, (rows - core) * kWidth),
                              allocate<double>(backend, rows - core)};
  for (auto round = reduction.rounds.rbegin(); round != reduction.rounds.rend(); ++round) {
    const Index first = round->first - core;
    const auto neighbours = round->neighbour;
    const auto shares = round->share.fp64;
    const auto inverse_degree = round->inverse_degree.fp64;
    for_each(backend, inverse_degree.size(), [=] GOKU_DEVICE(Index i) {
      const Id* neighbour = &neighbours[i * kWidth];
      const double* share = &shares[i * kWidth];
      double own = inverse_degree[i];
      double to_ground = 0;
      double to_neighbour[kWidth] = {};
      for (int k = 0; k < kWidth && neighbour[k] < rows; ++k) {
        to_ground += share[k] * known.grounded(neighbour[k]);
        for (int l = 0; l < k; ++l) {
          const double across = known.between(neighbour[k], neighbour[l]);
          own -= share[k] * share[l] * across;
          to_neighbour[k] += share[l] * across;
          to_neighbour[l] += share[k] * across;
        }
      }
      known.to_ground[first + i] = own + to_ground;
      for (int k = 0; k < kWidth; ++k) {
        known.neighbour[(first + i) * kWidth + k] = neighbour[k];
        known.to_neighbour[(first + i) * kWidth + k] = own + to_neighbour[k];
      }
    });
  }
  return known;
}

}  // namespace

Buffer<double> resistances_by_elimination(Backend& backend, const Edges& edges) {
  Edges core = edges;
  const Reduction reduction = eliminate(backend, core, false);
  const SelectedInverse known = invert_selected(backend, reduction, {});
  const auto row = reduction.position;
  return tabulate<double>(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
    return known.between(row[edges.u[e]], row[edges.v[e]]);
  });
}

// With G the grounded inverse of a component, size·tr L⁺ = size·tr G − 1ᵀG1.
double total_by_elimination(Backend& backend, const Reduction& reduction,
                            const Buffer<double>& core_inverse, const Components& components) {
  const SelectedInverse known = invert_selected(backend, reduction, core_inverse);
  const auto row = reduction.position;
  const Panel<double, 1> ones{filled(backend, row.size(), 1.0)};
  const auto eliminated = filled(backend, 1, 0.0);
  reduce(backend, reduction, ones);
  eliminated_energy(backend, reduction, ones, eliminated);
  return sum(backend, row.size(), [=] GOKU_DEVICE(Index u) {
    double total = double(components.size(components.of[u])) * known.grounded(row[u]);
    for (Index v = 0; row[u] < known.core && v < known.core; ++v) {
      total -= ones(row[u], 0) * known.in_core(row[u], v) * ones(v, 0);
    }
    return u == 0 ? total - eliminated[0] : total;
  });
}

}  // namespace goku::GOKU_BACKEND
