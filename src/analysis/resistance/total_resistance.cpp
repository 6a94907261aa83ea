#include "analysis/resistance/total_resistance.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include "analysis/on_host.hpp"
#include "analysis/resistance/has_fallen.hpp"
#include "analysis/resistance/pair_resistances.hpp"
#include "linalg/direct/selected_inverse.hpp"
#include "linalg/distributed.hpp"

namespace goku::GOKU_BACKEND {
namespace {

constexpr int kWidth = ResistanceProbes::kPanel;
/// The tolerance of a probe's solve. The relative error of the probe's value is the square of this.
constexpr double kProbeTolerance = 2e-2;

/// The mean of value(i) over `count` probes, and its standard error.
template <class Value>
TotalResistance mean_of(Index count, const Value& value) {
  const auto probes = double(count);
  double mean = 0;
  for (Index i = 0; i < count; ++i) mean += value(i) / probes;
  double scatter = 0;
  for (Index i = 0; i < count; ++i) scatter += square(value(i) - mean);
  return {mean, std::sqrt(scatter / (probes * (probes - 1))), false};
}

/// The probes z. A node's entry in column c is its sign minus its component's mean sign, times the
/// square root of the component's size.
template <class T>
struct Probes {
  Buffer<std::uint32_t> signs;
  Buffer<Id> component;
  Buffer<T> root_size;
  Panel<T, kWidth> mean;

  GOKU_DEVICE T operator()(Index u, int c) const {
    const Id k = component[u];
    return root_size[k] * (T(2 * std::int32_t((signs[u] >> c) & 1U) - 1) - mean(k, c));
  }
};

template <class T>
std::vector<double> solve_wide_probes(Backend& backend, const System& system, Random random,
                                      Index panel) {
  const Components components = system.components;
  const Index n = components.of.size();
  const auto signs = tabulate<std::uint32_t>(
      backend, n, [=] GOKU_DEVICE(Index u) { return random.bits(Key(u), panel).low; });
  const auto ones = sum_by_component<kWidth>(backend, components, [=] GOKU_DEVICE(Id u, int c) {
    return std::int32_t((signs[u] >> c) & 1U);
  });
  const Probes<T> z{
      signs,
      components.of,
      tabulate<T>(backend, components.count(),
                  [=] GOKU_DEVICE(Index k) { return std::sqrt(double(components.size(k))); }),
      {tabulate<T>(backend, ones.cells.size(), [=] GOKU_DEVICE(Index cell) {
        return 2 * ones.cells[cell] / double(components.size(cell / kWidth)) - 1;
      })}};

  PanelSolver<T, kWidth> solver(backend, system);
  const auto b = solver.b();
  const auto x = solver.x();
  for_cells<kWidth>(backend, n, [=] GOKU_DEVICE(Index u, int c) { b(u, c) = z(u, c); });
  solver.solve({Tolerance::energy, kProbeTolerance});
  const auto out = allocate<double>(backend, kWidth);
  sum_columns<kWidth>(
      backend, n, [=] GOKU_DEVICE(Index u, int c) { return Sums{z(u, c) * x(u, c)}; },
      [=] GOKU_DEVICE(int c, Sums total) { out[c] = total.first; });
  return download(backend, out);
}

class PreciseVerifier final : public Verifier {
 public:
  PreciseVerifier(Backend& backend, const System& input, const Workload& workload, Key seed)
      : backend_(backend),
        random_{seed, Purpose::probes},
        input_(backend, input, workload, random_) {}

  Verdict judge(const Edges& output, const Workload& workload, const KnownParts& known) override {
    ResistanceProbes after(backend_, make_system(backend_, output, workload, known), workload,
                           random_);
    const ResistanceChange change = measure_change(input_, after);
    return {change, has_fallen(change)};
  }
  ResistanceChange unchanged() override { return measure_change(input_, input_); }

 private:
  Backend& backend_;
  Random random_;
  ResistanceProbes input_;
};

}  // namespace

#ifdef GOKU_BACKEND_CPU
/// With G the grounded inverse of a component, size·tr L⁺ = size·tr G − 1ᵀG1.
ExactTotal total_by_factor(Backend& backend, const Components& components, const Factor& factor) {
  const Index n = components.of.size();
  const FactorResistances inverse = invert_selected(backend, factor);
  const auto diagonal = inverse.to_ground;
  const auto row = factor_positions(factor);
  const auto row_sum = allocate_panel<double, 1>(backend, n);
  substitute(backend, factor, Panel<double, 1>{filled(backend, n, 1.0)}, row_sum);
  const double total = sum(backend, n, [=](Index u) {
    return double(components.size(components.of[u])) * diagonal[row[u]] - row_sum(row[u], 0);
  });
  return {total, inverse.of_edges};
}
#endif

std::optional<ExactTotal> exact_total(Backend& backend, const System& system, bool precise) {
  const Edges& edges = system.edges;
  const Components& components = system.components;
  if (edges.count() == 0) return ExactTotal{0};
#ifdef GOKU_BACKEND_CPU
  if (system.factor) {
    const bool is_dear = flops_of(*system.factor) >
                         kInversionFlopsPerEdge * double(edges.count()) + kInversionFlopsAllowance;
    if (is_dear && !precise) return {};
    return total_by_factor(backend, components, *system.factor);
  }
#endif
  // A verdict needs no more digits than a report shows.
  if (const Level& level = system.levels.front(); !precise && level.inverse_error <= 1e-6) {
    return ExactTotal{total_by_elimination(backend, level.reduction, level.inverse, components)};
  }
  const double spread = !precise ? kMaxDenseSpread : kMaxPreciseSpread;
  const std::optional<Edges>& core = system.small_core;
  if (!core || !backend.memory.has_spare(16.0 * double(square(core->nodes)))) return {};
  // On a larger graph, inverting a core of half kMaxExactNodes already takes as long as the probes.
  if (edges.nodes > kMaxExactNodes && core->nodes > kMaxExactNodes / 2) return {};
  if (weight_range(backend, *core).spread() > spread &&
      weight_range(backend, edges).spread() > spread) {
    return {};
  }
  const auto inverse = grounded_inverse(backend, *core);
  if (inverse.empty() && core->nodes > 0) return {};
  const double total =
      total_by_elimination(backend, system.levels.front().reduction, inverse, components);
  return std::isfinite(total) ? std::optional(ExactTotal{total}) : std::nullopt;
}

ResistanceProbes::ResistanceProbes(Backend& backend, const System& system, const Workload& workload,
                                   Random random)
    : backend_(backend),
      edges_(system.edges),
      components_(system.components),
      random_(random),
      workload_(workload),
      system_(system) {
  if (const auto found = exact_total(backend, system, workload.precise)) exact_ = found->total;
  // A large factor and another graph's solver do not fit in the stated memory together, so the
  // factor is used for one panel now and then dropped. One panel usually settles a comparison.
  const bool is_large = system.factor && edges_.count() > 100'000 && !workload.precise;
  if (is_large) probes_ = solve_panel(0);
  if (is_large || backend.memory.is_lean()) system_.reset();
}

std::vector<double> ResistanceProbes::solve_panel(Index panel) {
  const System system =
      system_ ? *system_ : make_system(backend_, edges_, workload_, {&components_});
  if (!backend_.memory.is_lean()) system_ = system;
  return in_fastest_precision(backend_, system, [&](auto zero) {
    return solve_wide_probes<decltype(zero)>(backend_, system, random_, panel);
  });
}

void ResistanceProbes::solve(std::initializer_list<ResistanceProbes*> graphs, Index count) {
  const auto solved = [](const ResistanceProbes* graph) { return std::ssize(graph->probes_); };
  const auto fewest = [&] { return *std::ranges::min_element(graphs, {}, solved); };
  for (ResistanceProbes* graph : graphs) {
    if (solved(graph) == 0) expect_same_work(graph->backend_, graph->edges_, graph->random_);
  }
  Ranks& ranks = *fewest()->backend_.ranks;
  while (solved(fewest()) < count) {
    std::vector<double> values(Index{ranks.size} * kWidth);
    std::vector<std::pair<ResistanceProbes*, Index>> turns;
    for (int rank = 0; rank < ranks.size; ++rank) {
      const auto [graph, first] = turns.emplace_back(fewest(), solved(fewest()));
      graph->probes_.resize(first + kWidth);
    }
    const auto [own, start] = turns[ranks.rank];
    std::ranges::copy(own->solve_panel(start / kWidth), &values[Index{ranks.rank} * kWidth]);
    ranks.sum(values);
    for (Index rank = 0; const auto& [graph, first] : turns) {
      std::copy_n(&values[rank++ * kWidth], kWidth, &graph->probes_[first]);
    }
  }
}

ResistanceChange change_between(TotalResistance before, TotalResistance after, TotalResistance rise,
                                std::optional<double> exact_before,
                                std::optional<double> exact_after) {
  const auto anchor = [&](TotalResistance& known, double exact, TotalResistance& other, int sign) {
    known = {exact};
    if (rise.standard_error < other.standard_error) {
      other = {exact + sign * rise.value, rise.standard_error};
    }
    rise.standard_error = other.standard_error;
  };
  if (exact_before) anchor(before, *exact_before, after, 1);
  if (exact_after) anchor(after, *exact_after, before, -1);
  return {before.value, after.value,           rise.standard_error,
          false,        before.standard_error, after.standard_error};
}

ResistanceChange measure_change(ResistanceProbes& before, ResistanceProbes& after) {
  const std::optional<double> exact_before = before.exact();
  const std::optional<double> exact_after = after.exact();
  if (exact_before && exact_after) return {*exact_before, *exact_after};
  for (Index count = kWidth;; count += kWidth) {
    ResistanceProbes::solve({&before, &after}, count);
    const ResistanceChange change =
        change_between(mean_of(count, [&](Index i) { return before.probe(i); }),
                       mean_of(count, [&](Index i) { return after.probe(i); }),
                       mean_of(count, [&](Index i) { return after.probe(i) - before.probe(i); }),
                       exact_before, exact_after);
    const bool plainly_not = change.after - change.before >= 2 * change.change_standard_error;
    if (has_fallen(change) || plainly_not || count == kMaxProbes) return change;
  }
}

std::unique_ptr<Verifier> make_precise_verifier(Backend& backend, const System& input,
                                                const Workload& workload, Key seed) {
  return std::make_unique<PreciseVerifier>(backend, input, workload, seed);
}

TotalResistance measure_total(Backend& backend, const System& system, double error,
                              Index most_probes, Random random) {
  backend.progress.enter("total resistance");
  ResistanceProbes total(backend, system, {}, random);
  if (const auto& exact = total.exact()) return {*exact};
  // An error below 0.1% needs the exact total, since the error of the probes' solves would show.
  const auto exact_cost =
      kRoughSolvesPerExactSolve * double(largest_size(backend, system.components));
  double expected = error < 1e-3 ? kInfinity : 2 * kWidth;
  for (Index count = Index{2} * kWidth; expected < exact_cost; count += kWidth) {
    ResistanceProbes::solve({&total}, count);
    const TotalResistance mean = mean_of(count, [&](Index i) { return total.probe(i); });
    const double reached = mean.standard_error / mean.value;
    if (reached <= error || count >= most_probes) return mean;
    expected = smaller(double(most_probes), double(count) * square(reached / error));
  }
#ifndef GOKU_BACKEND_CPU
  if (backend.direct) {
    const auto exact = invert_on_host(job_for_host(backend, system.edges),
                                      kFactorForHundredsOfSolves, backend.solves);
    if (exact) return {exact->total};
  }
#endif
  return {solve_total_resistance(backend, system)};
}

TotalResistance measure_total(Backend& backend, const Edges& edges,
                              const ResistanceOptions& options) {
  return measure_total(
      backend,
      make_system(backend, edges, {options.error < 0.01 ? Workload::hundreds : Workload::dozens}),
      options.error, kMaxCount, {options.seed, Purpose::probes});
}

}  // namespace goku::GOKU_BACKEND
