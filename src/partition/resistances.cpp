#include "partition/resistances.hpp"

#include <cfloat>
#include <cmath>

#include "analysis/resistance/projections.hpp"
#include "core/convergence.hpp"
#include "partition/solver.hpp"

namespace goku::cpu::partition {
namespace {

constexpr PartedSolver::Norm kByDegree = PartedSolver::Norm::by_degree;

/// The sums of the projections' columns on one part.
class PartedSketch {
 public:
  PartedSketch(const Part& part, PartedSolver& solver, Random random)
      : part_(part),
        solver_(solver),
        random_(random),
        moments_{{part.edges, {}, part.halo->with_ghosts(solver.degree())},
                 filled(part.backend(), part.edges.count(), Sums{})} {}

  /// Adds a column whose residual is at most `target`, in the norm that goes by the degrees.
  void add_column(double target) {
    Backend& backend = part_.backend();
    const Edges& edges = part_.edges;
    // One draw gives an edge its signs in 32 columns.
    const int bit = int(columns_ % 32);
    if (bit == 0) {
      signs_ = tabulate<std::uint32_t>(backend, edges.count(), [&](Index e) {
        return random_.bits(part_.item(e), columns_ / 32).low;
      });
    }
    const auto b = filled(backend, edges.nodes, 0.0);
    for (Index e = 0; e < edges.count(); ++e) {
      const double flow = std::sqrt(edges.w[e]) * (2 * double(signs_[e] >> bit & 1U) - 1);
      b[edges.u[e]] += flow;
      b[edges.v[e]] -= flow;
    }
    part_.halo->add_to_owners(b);
    const auto own = part_.halo->owned_part(b);
    const PartedSolver::Solution z = solver_.solve(own, kByDegree, target);
    // PZ = Z − D⁻¹LZ takes the place of b.
    for_each(backend, own.size(), [&](Index u) {
      const double degree = solver_.degree()[u];
      own[u] = degree > 0 ? z.x[u] - (own[u] - z.residual[u]) / degree : 0;
    });
    part_.halo->fill_ghosts(b);
    for_each(backend, edges.count(), [&](Index e) {
      const double t = edges.w[e] * square(b[edges.u[e]] - b[edges.v[e]]);
      moments_.sums[e] += {t, t * t};
    });
    ++columns_;
  }

  /// Adds columns until the RMS error is below `error`.
  EdgeResistances run(double error, double target) {
    Backend& backend = part_.backend();
    const Peers& peers = *part_.peers;
    const Index m = part_.edges.count();
    const double edges = peers.sum(double(m));
    const auto squared_error = [&](Index e) { return moments_.squared_error(e, double(columns_)); };
    // The margin covers the estimate's own noise, which is large on few edges, and the solves'
    // error.
    const double wanted = 0.9 * error / (1 + 3 / std::sqrt(edges));
    for (Index goal = kProjectionWidth; columns_ < goal;) {
      while (columns_ < goal) add_column(target);
      const double reached = std::sqrt(peers.sum(sum(backend, m, squared_error)) / edges);
      if (std::isnan(reached)) fail_on_weights("the resistances overflowed");
      goal = Index(std::ceil(double(columns_) * smaller(8.0, square(reached / wanted))));
    }
    return {tabulate<double>(
                backend, m,
                [&](Index e) { return moments_.leverage(e, double(columns_)) / part_.edges.w[e]; }),
            tabulate<double>(backend, m, squared_error), columns_};
  }

 private:
  const Part& part_;
  PartedSolver& solver_;
  Random random_;
  Moments moments_;
  Buffer<std::uint32_t> signs_;
  Index columns_ = 0;
};

/// A number above 1/ν, where ν is the least eigenvalue above 0 of the normalised Laplacian N.
///
/// For a vector g of standard normal entries, ‖N⁺ᵏg‖ ≥ |g·v|/νᵏ, where v is ν's eigenvector. The
/// product |g·v| is below 0.001 with a chance of under 1 in 1,000.
double bound_inverse_gap(const Part& part, PartedSolver& solver, Key seed) {
  constexpr int kPowers = 3;
  constexpr double kLeastProduct = 1e-3;
  Backend& backend = part.backend();
  const auto& degree = solver.degree();
  const Random random{seed, Purpose::conditioning};
  // b = D^½·g, so that D·L⁺b stands for N⁺g in the same way.
  const auto b = tabulate<double>(backend, part.owned(), [&](Index u) {
    const auto item = Key(part.first_node() + u);
    return std::sqrt(2 * degree[u] * random.exponential(item)) *
           std::cos(M_PI * random.uniform(item, 1));
  });
  // The solves must resolve a part along v that small, as far as rounding lets them.
  double target = 0.1 * kLeastProduct / std::sqrt(double(part.layout.nodes()));
  double logarithm = -std::log(kLeastProduct);
  for (int power = 0;; ++power) {
    solver.balance(b);
    // The length is divided out, so that the powers cannot overflow.
    const double length = solver.norm_of(b, kByDegree);
    logarithm += std::log(length);
    if (power == kPowers) return std::exp(logarithm / kPowers);
    if (power == 1) target = std::clamp(DBL_EPSILON * std::exp(logarithm), target, 0.1);
    for_each(backend, b.size(), [&](Index u) { b[u] /= length; });
    const auto x = solver.solve(b, kByDegree, target).x;
    for_each(backend, b.size(), [&](Index u) { b[u] = degree[u] * x[u]; });
  }
}

}  // namespace

// A solve's error e has the energy eᵀLe ≤ ‖r‖²/ν, in the norm that goes by the degrees. On any
// edge, w·(e_u − e_v)² is at most that energy times the edge's own w·R.
EdgeResistances edge_resistances(const Part& part, double error, Random random) {
  part.backend().progress.enter("resistances");
  const SharedComponents components = find_components(part);
  PartedSolver solver(part, components, PartedSolver::Shape::unknown);
  const double inverse_gap = bound_inverse_gap(part, solver, random.seed);
  return PartedSketch(part, solver, random).run(error, error / std::sqrt(inverse_gap));
}

Buffer<double> sampling_resistances(const Part& part, const SharedComponents& components,
                                    double error, Random random) {
  constexpr double kResidualShare = 0.02;
  PartedSolver solver(part, components, PartedSolver::Shape::small_world);
  // Each node that has an edge adds 1 to the expected square of a column's norm.
  const double length =
      solver.norm_of(tabulate<double>(part.backend(), part.owned(),
                                      [&](Index u) { return std::sqrt(solver.degree()[u]); }),
                     kByDegree);
  return PartedSketch(part, solver, random).run(error, kResidualShare * length).values;
}

}  // namespace goku::cpu::partition
