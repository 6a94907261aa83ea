#include "linalg/eigen/preconditioner.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace goku::GOKU_BACKEND {
namespace {

/// The node with the most neighbours, and the extremes that decide which arithmetic is safe.
struct NodeExtremes {
  Key hub = 0;
  Key least_degree = ~Key{0};
  Key least_mass = ~Key{0};
  Key most_mass = 0;
};

Buffer<NodeExtremes> find_extremes(Backend& backend, const EigenProblem& problem) {
  const auto found = filled(backend, 1, NodeExtremes{});
  const auto matrix = problem.laplacian.as<double>();
  const auto mass = problem.mass;
  for_each(backend, mass.size(), [=] GOKU_DEVICE(Index u) {
    atomic_max(found[0].hub, Key(matrix.rows.length(u)) << 32 | Key(INT32_MAX - u));
    atomic_min(found[0].least_degree, ordered_bits(1 / (matrix.inverse_degree[u] * mass[u])));
    atomic_min(found[0].least_mass, ordered_bits(mass[u]));
    atomic_max(found[0].most_mass, ordered_bits(mass[u]));
  });
  return found;
}

Buffer<Sums> mass_and_volume(Backend& backend, const EigenProblem& problem) {
  const auto inverse_degree = problem.laplacian.inverse_degree.fp64;
  const auto mass = problem.mass;
  return sums_on_device(backend, mass.size(),
                        [=] GOKU_DEVICE(Index u) { return Sums{mass[u], 1 / inverse_degree[u]}; });
}

bool is_within_fp32(const WeightRange& range) {
  return range.least >= kLeastFp32Weight && range.most <= kMostFp32Weight;
}

Buffer<std::uint8_t> flag_hubs(Backend& backend, const Rows& rows) {
  return tabulate<std::uint8_t>(
      backend, rows.count, [=] GOKU_DEVICE(Index u) { return rows.length(u) == rows.count - 1; });
}

/// For each node that is no hub, the weight of its edges to the hubs, over its mass.
Buffer<double> pull_of_hubs(Backend& backend, const EigenProblem& problem,
                            const Buffer<std::uint8_t>& is_hub) {
  const auto matrix = problem.laplacian.as<double>();
  const auto mass = problem.mass;
  const auto pull = allocate<double>(backend, mass.size());
  sum_rows<double, 1>(
      backend, matrix.rows,
      [=] GOKU_DEVICE(Index, Index arc, int) {
        return is_hub[matrix.neighbour[arc]] != 0 ? matrix.weight[arc] : 0;
      },
      [=] GOKU_DEVICE(Index u, int, double total) {
        pull[u] = is_hub[u] != 0 ? kInfinity : total / mass[u];
      });
  return pull;
}

double least_of(Backend& backend, const Buffer<double>& values) {
  return 1 / largest(backend, values.size(), [=] GOKU_DEVICE(Index i) { return 1 / values[i]; });
}

/// A node's pull is its value from pull_of_hubs(), and mean_pull() weights the pulls by mass. The
/// cycle for hubs moves all other nodes together against the hubs, and is worse than an exact solve
/// by about this mean over the least pull. Where that ratio is large, as in a weighted star, the
/// eigenvalues do not cluster at the least pull anyway.
constexpr double kMostMeanPull = 16;
double mean_pull(Backend& backend, const Buffer<double>& pull, const Buffer<double>& mass) {
  const Sums total = sums(backend, pull.size(), [=] GOKU_DEVICE(Index u) {
    return pull[u] < kInfinity ? Sums{pull[u] * mass[u], mass[u]} : Sums{};
  });
  return total.first / total.second;
}

/// With the hubs held at 0, L − σM is the Laplacian of the graph in which each other node's edges
/// to the hubs are lighter by σ times its mass. This is that graph.
Edges shift_hub_edges(Backend& backend, const EigenProblem& problem,
                      const Buffer<std::uint8_t>& is_hub, double shift) {
  const auto pull = pull_of_hubs(backend, problem, is_hub);
  const Edges edges = problem.edges;
  return {edges.nodes, edges.u, edges.v,
          tabulate<double>(backend, edges.count(), [=] GOKU_DEVICE(Index e) {
            const Id u = edges.u[e];
            const Id v = edges.v[e];
            if (is_hub[u] == is_hub[v]) return edges.w[e];
            return edges.w[e] * (1 - shift / smaller(pull[u], pull[v]));
          })};
}

struct ChebyshevPlan {
  int steps;
  double damped_from;
  double most_shift;
};

/// Chebyshev's iteration for (L − σM)y = r, in its form with three terms.
template <class T>
void chebyshev(Backend& backend, const LaplacianMatrix<T>& matrix, const Buffer<T>& mass,
               const ChebyshevPlan& plan, const Buffer<Estimate>& estimates, const EigenPanel<T>& r,
               EigenPanel<T> y, EigenPanel<T> other) {
  // The two panels take turns, and the last step must write y.
  if (plan.steps % 2 == 0) std::swap(y, other);
  const double most_shift = plan.most_shift;
  const auto shifts = tabulate<T>(backend, kEigenWidth, [=] GOKU_DEVICE(Index c) {
    return estimates[c].value > 0 ? smaller(estimates[c].least(), most_shift) : 0;
  });
  const T* shift = shifts.data();
  const T* inverse_degree = matrix.inverse_degree.data();
  const double middle = 1 + plan.damped_from / 2;
  const double half_width = 1 - plan.damped_from / 2;
  const T first_gain = T(1 / middle);
  for_cells<kEigenWidth>(backend, r.rows(), [=] GOKU_DEVICE(Index u, int c) {
    y(u, c) = first_gain * inverse_degree[u] * r(u, c);
  });
  double rho = half_width / middle;
  for (int step = 1; step < plan.steps; ++step, std::swap(y, other)) {
    const double next_rho = 1 / (2 * middle / half_width - rho);
    const T of_current = T(1 + next_rho * rho);
    // The iterate before the first is 0, and y stands in for it.
    const T of_previous = step == 1 ? 0 : T(-next_rho * rho);
    const EigenPanel<T> previous = step == 1 ? y : other;
    const T gain = T(2 * next_rho / half_width);
    rho = next_rho;
    multiply(backend, matrix, y, [=] GOKU_DEVICE(Index u, int c, T ly) {
      other(u, c) = of_current * y(u, c) + of_previous * previous(u, c) +
                    gain * inverse_degree[u] * (r(u, c) - ly + shift[c] * mass[u] * y(u, c));
    });
  }
}

/// One cycle of a solver that works in the precision U.
/// Where there are hubs, the solver is for the graph of shift_hub_edges(). In that graph the other
/// nodes can all move against the hubs at almost no cost, which they cannot in L − σM. So the mean
/// over those nodes is removed from the cycle's residual and from its result, and a hub takes a
/// Jacobi step.
template <class T, class U>
void cycle(Backend& backend, const EigenOperator<T>& matrices, const Buffer<std::uint8_t>& is_hub,
           PanelSolver<U, kEigenWidth>& solver, const Buffer<Estimate>& estimates,
           const EigenPanel<T>& r, const EigenPanel<T>& y) {
  const auto mass = matrices.mass;
  const auto node = matrices.node;
  const Index n = r.rows();
  const auto columns = allocate<T>(backend, Index{3} * kEigenWidth);
  T* mean = columns.data();
  T* scale = mean + kEigenWidth;
  T* size = scale + kEigenWidth;
  const auto kept = [=] GOKU_DEVICE(Index u) -> T { return is_hub.empty() || is_hub[u] == 0; };
  sum_columns<kEigenWidth>(
      backend, n,
      [=] GOKU_DEVICE(Index u, int c) { return Sums{kept(u) * r(u, c), kept(u) * mass[u]}; },
      [=] GOKU_DEVICE(int c, Sums total) {
        mean[c] = T(total.first / total.second);
        // A residual of norm 1 keeps the cycle's squares within the range of fp32.
        size[c] = T(std::sqrt(estimates[c].residual_squared));
        scale[c] = size[c] > 0 ? 1 / size[c] : 0;
      });
  const auto position =
      node.empty() ? solver.b().position : gather(backend, solver.b().position, node);
  const NodePanel<U, kEigenWidth> b{solver.b().panel, position};
  for_cells<kEigenWidth>(backend, n, [=] GOKU_DEVICE(Index u, int c) {
    b(u, c) = U(kept(u) * scale[c] * (r(u, c) - mass[u] * mean[c]));
  });
  solver.approximate();
  const NodePanel<U, kEigenWidth> x{solver.x().panel, position};
  for_cells<kEigenWidth>(backend, n,
                         [=] GOKU_DEVICE(Index u, int c) { y(u, c) = size[c] * T(x(u, c)); });
  if (is_hub.empty()) return;

  const auto inverse_degree = matrices.matrix.inverse_degree;
  sum_columns<kEigenWidth>(
      backend, n,
      [=]
      GOKU_DEVICE(Index u, int c) { return Sums{kept(u) * mass[u] * y(u, c), kept(u) * mass[u]}; },
      [=] GOKU_DEVICE(int c, Sums total) { mean[c] = T(total.first / total.second); });
  for_cells<kEigenWidth>(backend, n, [=] GOKU_DEVICE(Index u, int c) {
    y(u, c) = is_hub[u] != 0 ? inverse_degree[u] * r(u, c) : y(u, c) - mean[c];
  });
}

}  // namespace

EigenPreconditioner::EigenPreconditioner(Backend& backend, const EigenProblem& problem,
                                         const System* system, double block_bytes)
    : backend_(backend), problem_(problem), block_bytes_(block_bytes), system_(system) {
  const Index n = problem.edges.nodes;
  const Later<NodeExtremes> extremes(backend, find_extremes(backend, problem));
  const Later<Sums> totals(backend, mass_and_volume(backend, problem));
  const WeightRange weights = weight_range(backend, problem.edges);
  const NodeExtremes found = extremes.get()[0];
  total_mass_ = totals.get()[0].first;
  mean_degree_ = totals.get()[0].second / total_mass_;
  least_degree_ = from_ordered_bits(found.least_degree);
  const bool has_wide_weights = weights.spread() > kMaxFp32Spread;
  suits_fp32_ =
      !has_wide_weights && is_within_fp32(weights) && n >= kLeastFp32EigenNodes &&
      is_within_fp32({from_ordered_bits(found.least_mass), from_ordered_bits(found.most_mass)});
  cycles_in_fp32_ = suits_fp32_;

  if (Index(found.hub >> 32) == n - 1) {
    const auto is_hub = flag_hubs(backend, problem.laplacian.rows);
    const auto pull = pull_of_hubs(backend, problem, is_hub);
    const double floor = least_of(backend, pull);
    // In a complete graph every node is a hub.
    if (floor < kInfinity && mean_pull(backend, pull, problem.mass) <= kMostMeanPull * floor)
      hubs_ = {is_hub, floor};
  }
  const bool is_small_world =
      !has_wide_weights && (system == nullptr || !system->factor) &&
      n > dense_tuning(backend).coarsest_nodes &&
      reaches_most(backend, problem.edges, problem.laplacian.rows, problem.laplacian.neighbour,
                   INT32_MAX - Id(found.hub & INT32_MAX), kSmallWorldHops);
  if (!is_small_world) set_up_solver();
  matrices_ = {
      suits_fp32_ ? rough_operator(backend, problem, !uses_solver_) : EigenOperator<float>{},
      precise_operator(backend, problem)};
}

void EigenPreconditioner::set_up_solver() {
  const Components whole = one_component(backend_, problem_.edges.nodes);
  const Workload workload{.may_factor = false};
  if (!hubs_.is_hub.empty()) {
    // The shift stays a tolerance below the floor, which keeps the graph connected.
    const double shift = hubs_.floor * (1 - problem_.tolerance);
    system_ = &own_system_.emplace(make_system(
        backend_, shift_hub_edges(backend_, problem_, hubs_.is_hub, shift), workload, {&whole}));
  } else if (system_ == nullptr) {
    system_ = &own_system_.emplace(
        make_system(backend_, problem_.edges, workload, {&whole, &problem_.laplacian}));
  }
  if (own_system_) own_system_->panel_row_bytes = backend_.memory.panel_row_bytes(block_bytes_);
  uses_solver_ = system_->jacobi_gap == 0 || !suits_fp32_;
  suits_fp32_ = suits_fp32_ && system_->suits_fp32 && !system_->factor && hubs_.is_hub.empty();
  cycles_in_fp32_ = cycles_in_fp32_ && suits_fp32_;
}

void EigenPreconditioner::adapt(std::span<const Estimate> block, int wanted, int steps) {
  if (uses_solver_ || std::ssize(block) < wanted) return;
  const Estimate& last = block.back();
  // Steps with D⁻¹ need about √(degree/θ) products for each digit, where a cycle needs a few.
  if (steps >= kMostChebyshevIterations ||
      last.value - hubs_.floor < kLeastChebyshevGap * last.degree) {
    if (!own_system_) set_up_solver();
    uses_solver_ = true;
    return;
  }
  const double gap = (last.value - block[wanted - 1].value) / block[wanted - 1].degree;
  // m steps resolve the spectrum down to about 1/m², and need go no lower than the block's gap.
  chebyshev_steps_ = int(std::lround(std::clamp(1.5 / std::sqrt(larger(gap, DBL_MIN)), 3.0, 12.0)));
  damped_from_ = std::clamp(gap, 1.125 / square(chebyshev_steps_), 0.8);
}

void EigenPreconditioner::leave_fp32() {
  cycles_in_fp32_ = false;
  solver_fp32_.reset();
}

template <class T>
void EigenPreconditioner::apply(const EigenPanel<T>& r, const Buffer<Estimate>& estimates,
                                const EigenPanel<T>& y, const EigenPanel<T>& spare) {
  if (!uses_solver_) {
    backend_.solves.count_iterations(chebyshev_steps_);
    // A shift above a node's degree would make the steps grow without bound there.
    return chebyshev(backend_, matrices<T>().matrix, matrices<T>().mass,
                     {chebyshev_steps_, damped_from_, least_degree_}, estimates, r, y, spare);
  }
  if (cycles_in_fp32_) {
    if (!solver_fp32_) solver_fp32_.emplace(backend_, *system_);
    return cycle(backend_, matrices<T>(), hubs_.is_hub, *solver_fp32_, estimates, r, y);
  }
  if constexpr (std::is_same_v<T, double>) {
    if (!solver_fp64_) solver_fp64_.emplace(backend_, *system_);
    cycle(backend_, matrices<T>(), hubs_.is_hub, *solver_fp64_, estimates, r, y);
  }
}

template void EigenPreconditioner::apply(const EigenPanel<float>&, const Buffer<Estimate>&,
                                         const EigenPanel<float>&, const EigenPanel<float>&);
template void EigenPreconditioner::apply(const EigenPanel<double>&, const Buffer<Estimate>&,
                                         const EigenPanel<double>&, const EigenPanel<double>&);

void EigenPreconditioner::note_path() const {
  if (system_ == nullptr) backend_.solves.note_path(SolverPath::jacobi, problem_.edges.nodes);
}

}  // namespace goku::GOKU_BACKEND
