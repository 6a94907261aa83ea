#include "analysis/resistance/pair_resistances.hpp"

#include <cfloat>
#include <cmath>

#include "core/convergence.hpp"
#include "core/input_checks.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// The most rounds of solves. Two are usual: one to solve, and one to check.
constexpr int kMaxEnergyRounds = 6;

/// bᵀL⁺b for each column b of r. For any x, and r = b − Lx, bᵀL⁺b = xᵀb + xᵀr + rᵀL⁺r. A round adds
/// the first two terms, and passes r on to the next round. The rounds end when the terms of one are
/// negligible. The call overwrites r.
template <int W>
Buffer<double> panel_energies(Backend& backend, const System& system,
                              PanelSolver<double, W>& solver, const Panel<double, W>& r,
                              const Panel<double, W>& x) {
  const auto energy = filled(backend, W, 0.0);
  // Across a cut of very light edges, x can be so large that the rounding errors of its products
  // with r swamp the result. This buffer estimates those errors.
  const auto rounding = filled(backend, W, 0.0);
  const auto inverse_degree = system.matrix().inverse_degree;
  const auto gain = allocate<double>(backend, W);
  for (int round = 0; round < kMaxEnergyRounds; ++round) {
    solve_in_energy(backend, system, solver, r, round == 1 ? 0.3 : 3e-6, x);
    sum_columns<W>(
        backend, r.rows(),
        [=] GOKU_DEVICE(Index u, int c) { return Sums{std::abs(x(u, c) * r(u, c))}; },
        [=] GOKU_DEVICE(int c, Sums total) { rounding[c] += 4 * DBL_EPSILON * total.first; });
    multiply(
        backend, system.matrix(), x,
        [=] GOKU_DEVICE(Index u, int c, double lx) {
          const double before = r(u, c);
          r(u, c) = before - lx;
          return Sums{x(u, c) * (before + r(u, c)), inverse_degree[u] * square(r(u, c))};
        },
        [=] GOKU_DEVICE(int c, Sums total) {
          energy[c] += total.first;
          gain[c] = std::abs(total.first) + total.second;
        });
    const Index open = find_first(backend, W, [=] GOKU_DEVICE(Index c) {
      return !(gain[c] + rounding[c] / 5 <= 1e-10 * energy[c]);
    });
    if (open == W) return energy;
  }
  fail_on_weights("a resistance did not converge");
}

/// The energies of `count` vectors; vector j has the entries entry(j, node).
template <int W, class Entry>
Buffer<double> energies(Backend& backend, const System& system, Index count, const Entry& entry) {
  const Index n = system.edges.nodes;
  PanelSolver<double, W> solver(backend, system);
  const auto b = allocate_panel<double, W>(backend, n);
  const auto x = allocate_panel<double, W>(backend, n);
  const auto out = allocate<double>(backend, count);
  for (Index first = 0; first < count; first += W) {
    for_cells<W>(backend, n, [=] GOKU_DEVICE(Index u, int c) {
      b(u, c) = first + c < count ? entry(first + c, u) : 0;
    });
    const auto energy = panel_energies(backend, system, solver, b, x);
    for_each(backend, smaller<Index>(W, count - first),
             [=] GOKU_DEVICE(Index c) { out[first + c] = energy[c]; });
  }
  return out;
}

/// The pairs' resistances from a table of all pairs, if that is quicker than a solve for each pair.
/// Otherwise the result is empty.
Buffer<double> look_up(Backend& backend, const System& system, const Buffer<Id>& u,
                       const Buffer<Id>& v) {
  const Index n = system.edges.nodes;
  if (n > kMaxTableNodes || 16 * u.size() < n || !backend.memory.has_spare(8.0 * double(n * n)))
    return {};
  Buffer<double> table;
  Buffer<Id> row;
  if constexpr (kCanFactor) {
    const auto factor =
        system.factor
            ? system.factor
            : factor_if_cheap(backend, system.edges,
                              factor_budget({.table_pairs = u.size()}, system.edges.nodes));
    if (factor) table = all_resistances(backend, *factor), row = factor_positions(*factor);
  }
  if (!table.empty()) {
    return tabulate<double>(backend, u.size(),
                            [=] GOKU_DEVICE(Index j) { return table[row[u[j]] * n + row[v[j]]]; });
  }
  if (u.size() < n || weight_range(backend, system.edges).spread() > kMaxPreciseSpread) return {};
  const auto inverse = grounded_inverse(backend, system.edges);
  return tabulate<double>(backend, inverse.empty() ? 0 : u.size(), [=] GOKU_DEVICE(Index j) {
    return inverse[u[j] * (n + 1)] + inverse[v[j] * (n + 1)] - 2 * inverse[u[j] * n + v[j]];
  });
}

}  // namespace

Pairs read_pairs(Backend& backend, const PairsView& view, Index nodes) {
  const Pairs pairs{allocate<Id>(backend, view.count), allocate<Id>(backend, view.count)};
  const Index bad = find_first(backend, view.count, [=] GOKU_DEVICE(Index i) {
    pairs.u[i] = Id(view.sources[i]);
    pairs.v[i] = Id(view.targets[i]);
    return !ListedEdge{view.sources[i], view.targets[i], 1}.has_valid_ends(nodes);
  });
  if (bad == view.count) return pairs;
  const auto pair = evaluate<ListedEdge>(backend, bad, [=] GOKU_DEVICE(Index i) {
    return ListedEdge{view.sources[i], view.targets[i], 1};
  });
  refuse_pair(bad, pair.u, pair.v, nodes);
}

Buffer<double> solve_pairs(Backend& backend, const System& system, const Pairs& pairs) {
  backend.progress.enter("resistances");
  system.note_in(backend.solves);
  const auto of = system.components.of;
  const auto out = tabulate<double>(backend, pairs.u.size(), [=] GOKU_DEVICE(Index i) {
    return of[pairs.u[i]] == of[pairs.v[i]] ? 0 : kInfinity;
  });
  const auto open = select(backend, out.size(), [=] GOKU_DEVICE(Index i) {
    return out[i] == 0 && pairs.u[i] != pairs.v[i];
  });
  if (open.empty()) return out;
  const auto u = gather(backend, pairs.u, open);
  const auto v = gather(backend, pairs.v, open);
  const auto dipole = [=]
      GOKU_DEVICE(Index j, Index node) { return double(int(u[j] == node) - int(v[j] == node)); };
  auto found = look_up(backend, system, u, v);
  if (found.empty()) {
    found = open.size() < kLeastPairsInAPanel ? energies<1>(backend, system, open.size(), dipole)
                                              : energies<16>(backend, system, open.size(), dipole);
  }
  for_each(backend, open.size(), [=] GOKU_DEVICE(Index j) { out[open[j]] = found[j]; });
  return out;
}

// Vector j is √size·(e − 1/size) for the j-th node of every component that has one.
double solve_total_resistance(Backend& backend, const System& system) {
  const Components components = system.components;
  const auto place = places_in(backend, components.members, components.of.size());
  const auto found = energies<16>(
      backend, system, largest_size(backend, components), [=] GOKU_DEVICE(Index j, Index u) {
        const Id k = components.of[u];
        const auto size = double(components.size(k));
        const double own = place[u] == components.rows.begin(k) + j ? size : 0;
        return j < components.size(k) ? (own - 1) / std::sqrt(size) : 0;
      });
  return sum(backend, found.size(), [=] GOKU_DEVICE(Index j) { return found[j]; });
}

}  // namespace goku::GOKU_BACKEND
