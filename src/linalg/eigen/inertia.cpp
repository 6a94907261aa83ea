#include "linalg/eigen/inertia.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <vector>

namespace goku::cpu {
namespace {

/// Finds intervals that hold the eigenvalues, and remembers every count that it has made.
class Bisection {
 public:
  Bisection(Backend& backend, const EigenProblem& problem, const Factor& factor)
      : backend_(backend), problem_(problem), factor_(factor) {
    const Index n = problem.edges.nodes;
    const auto inverse_degree = problem.laplacian.inverse_degree.fp64;
    // By Gershgorin's theorem no eigenvalue is above twice the largest degree over its mass.
    const double most =
        largest(backend, n, [&](Index u) { return 1 / (inverse_degree[u] * problem.mass[u]); });
    below_ = {{0, 1}, {2.125 * most, n}};
  }

  /// A shift at most an eighth of the tolerance below eigenvalue `index`, where the zero is number
  /// 0.
  std::optional<double> shift_below(Index index) {
    for (;;) {
      const auto above =
          std::ranges::find_if(below_, [&](const auto& count) { return count.second > index; });
      const double high = above->first;
      const double low = std::prev(above)->first;
      if (low >= high * (1 - problem_.tolerance / 8)) return low;
      const double shift = low > 0 ? std::sqrt(low) * std::sqrt(high) : high / 30;
      const auto count =
          count_eigenvalues_below(backend_, factor_, problem_.edges, problem_.mass, shift);
      if (!count || !below_.emplace(shift, *count).second) return {};
    }
  }

 private:
  Backend& backend_;
  const EigenProblem& problem_;
  const Factor& factor_;
  /// For each shift, the number of eigenvalues below it. The zero counts as below every shift.
  std::map<double, Index> below_;
};

/// Makes x a unit vector that is orthogonal to `earlier`, in the mass's inner product. One pass
/// leaves the rounding error of the part that it removed, so there are two passes.
void orthonormalize(Backend& backend, const Buffer<double>& mass,
                    const std::vector<Buffer<double>>& earlier, const Buffer<double>& x) {
  const Index n = x.size();
  for (int pass = 0; pass < 2; ++pass) {
    for (const Buffer<double>& y : earlier) {
      const double along = sum(backend, n, [&](Index u) { return mass[u] * y[u] * x[u]; });
      for_each(backend, n, [&](Index u) { x[u] -= along * y[u]; });
    }
  }
  const double norm = std::sqrt(sum(backend, n, [&](Index u) { return mass[u] * square(x[u]); }));
  for_each(backend, n, [&](Index u) { x[u] /= norm; });
}

/// The Rayleigh quotient of a unit vector, and the square of its residual.
Sums quotient_and_residual(Backend& backend, const EigenProblem& problem, const Buffer<double>& x) {
  const Edges& edges = problem.edges;
  const double value = sum(backend, edges.count(), [&](Index e) {
    return edges.w[e] * square(x[edges.u[e]] - x[edges.v[e]]);
  });
  const auto squares = allocate<double>(backend, edges.nodes);
  multiply(backend, problem.laplacian.as<double>(), Panel<double, 1>{x},
           [&](Index u, int, double lx) {
             squares[u] = square(lx - value * problem.mass[u] * x[u]) / problem.mass[u];
           });
  return {value, sum(backend, edges.nodes, [&](Index u) { return squares[u]; })};
}

}  // namespace

bool misses_no_eigenvalue(Backend& backend, const EigenProblem& problem, const Factor& factor,
                          std::span<const double> values, std::span<const double> residuals) {
  const double slack = problem.tolerance / 2;
  // The last shift that has exactly as many eigenvalues below it as it has Ritz values.
  std::optional<double> proven;
  for (Index k = std::ssize(values) - 1; k >= 0; --k) {
    // A Ritz value is never below its eigenvalue. So a value above the proven shift is within the
    // slack of its eigenvalue. For a value below, the distance to the shift is a proven gap, and
    // the error is at most the squared residual over that gap (Kato and Temple).
    if (proven && (values[k] >= *proven || residuals[k] <= slack ||
                   square(residuals[k]) <= slack * (1 - values[k] / *proven))) {
      continue;
    }
    proven = values[k] * (1 - slack);
    const Index found = std::ranges::count_if(values, [&](double own) { return own < *proven; });
    if (count_eigenvalues_below(backend, factor, problem.edges, problem.mass, *proven) != 1 + found)
      return false;
  }
  return true;
}

bool slice_spectrum(Backend& backend, const EigenProblem& problem, const Factor& factor,
                    Index count, const PairTable& out) {
  // Each step shrinks the share of any eigenvalue outside the tolerance at least eightfold.
  constexpr int kLeastSteps = 3;
  constexpr int kMostSteps = 16;
  const Index n = problem.edges.nodes;
  const Buffer<double> mass = problem.mass;
  const double total_mass = sum(backend, n, [&](Index u) { return mass[u]; });
  const double mean_degree = 2 * total_weight(backend, problem.edges) / total_mass;
  const auto position = factor_positions(factor);
  const auto b = allocate_panel<double, 1>(backend, n);
  const auto solved = allocate_panel<double, 1>(backend, n);
  std::vector<Buffer<double>> found = {filled(backend, n, 1 / std::sqrt(total_mass))};
  Bisection bisection(backend, problem, factor);
  std::shared_ptr<const Factor> shifted;
  double last_shift = 0;
  for (Index k = 0; k < count; ++k) {
    const std::optional<double> shift = bisection.shift_below(k + 1);
    if (!shift) return false;
    if (*shift != std::exchange(last_shift, *shift)) {
      shifted.reset();
      shifted = shift_factor(backend, factor, problem.edges, mass, *shift);
    }
    const auto x = tabulate<double>(backend, n, [&](Index u) {
      return (unit_interval(problem.random.bits(Key(u), k).low) - 0.5) / std::sqrt(mass[u]);
    });
    for (int step = 1;; ++step) {
      for_each(backend, n, [&](Index u) { b(position[u], 0) = *shift * mass[u] * x[u]; });
      substitute(backend, *shifted, b, solved);
      for_each(backend, n, [&](Index u) { x[u] = solved(position[u], 0); });
      orthonormalize(backend, mass, found, x);
      if (step < kLeastSteps) continue;
      const auto [value, squares] = quotient_and_residual(backend, problem, x);
      if (std::abs(value - *shift) <= problem.tolerance / 2 * value &&
          squares <= square(problem.tolerance * mean_degree / 2)) {
        // Within a cluster, the quotients may be out of order by less than the tolerance.
        out.values[k] = k > 0 ? larger(value, out.values[k - 1]) : value;
        break;
      }
      if (step == kMostSteps) return false;
    }
    for_each(backend, n, [&](Index u) { out.vectors[u * out.stride + k] = x[u]; });
    found.push_back(x);
  }
  return true;
}

}  // namespace goku::cpu
