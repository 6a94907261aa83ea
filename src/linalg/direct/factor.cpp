#include "linalg/direct/factor.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "backend/cpu/matrix_product.hpp"
#include "linalg/direct/factor_entries.hpp"

namespace goku::cpu {
namespace {

/// What one elimination works on and finds. Without shares to keep, it finds only the pivots.
struct Numbers {
  /// The graph's edges, and then those that peeling adds.
  Buffer<double> weights;
  /// By rows, each node's conductance to the ground, of either sign. It is empty for L itself.
  /// Eliminating a node passes its ground on to its later neighbours, by their shares.
  Buffer<double> ground;
  Buffer<double> peeled_shares;
  Buffer<double> shares;
  Buffer<double> inverse_pivot;
};

/// A pivot is the sum of a node's edge weights and its ground. Only the last node of a component of
/// L has neither. A pivot that cancels to exactly 0 is moved by one rounding error.
double invert_pivot(double& pivot, double ground) {
  pivot = pivot + ground != 0 ? pivot + ground : DBL_EPSILON * std::abs(ground);
  return pivot != 0 ? 1 / pivot : 0;
}

/// Eliminates the peeled nodes, which leaves the core's weights and grounds.
void eliminate_peeled(const Factor& factor, const Numbers& numbers) {
  double* weights = numbers.weights.data();
  double* ground = numbers.ground.empty() ? nullptr : numbers.ground.data();
  double* shares = numbers.peeled_shares.empty() ? nullptr : numbers.peeled_shares.data();
  each_step_forward(factor.peeled, [&](auto degree, PeeledStep step) {
    const Arc* arcs = factor.peeled.arcs.data() + step.first_arc;
    const Id* pair = factor.peeled.pairs.data() + step.first_pair;
    double own[kMostPeeledDegree];
    double pivot = 0;
    for (int i = 0; i < degree; ++i) pivot += own[i] = weights[arcs[i].edge];
    const double inverse = numbers.inverse_pivot[step.row] =
        invert_pivot(pivot, ground != nullptr ? ground[step.row] : 0);
    for (int i = 0; i < degree; ++i) {
      const double share = own[i] * inverse;
      if (shares != nullptr) shares[step.first_arc + i] = share;
      if (ground != nullptr) ground[arcs[i].node] += share * ground[step.row];
      for (int j = 0; j < i; ++j) weights[*pair++] += share * own[j];
    }
  });
}

/// The multifrontal method. A front gathers its nodes' edges and its children's updates, eliminates
/// its columns, and leaves its own update: the conductances that this adds among its later nodes.
class Elimination {
 public:
  Elimination(Backend& backend, const Factor& factor, const Numbers& numbers)
      : backend_(backend),
        numbers_(numbers),
        fronts_(factor.fronts),
        pivot_(allocate<double>(backend, fronts_.position.size())),
        inverse_pivot_(factor.in_core(numbers.inverse_pivot)),
        ground_(numbers.ground.empty() ? nullptr : factor.in_core(numbers.ground)) {}

  void run(Index index, const FrontWorkspace& workspace) {
    const Front& shape = fronts_.all[index];
    // The scratch has the grounds of the front's rows, and then any shares that are not kept.
    const OpenFront front{
        shape,
        numbers_.shares.empty() ? workspace.scratch + shape.size : &numbers_.shares[shape.entries],
        ground_ != nullptr ? workspace.scratch : nullptr};
    std::fill_n(front.shares, Index{front.size} * front.columns, 0.0);
    if (front.ground != nullptr) {
      std::fill_n(std::copy_n(ground_ + front.first, front.columns, front.ground), front.later(),
                  0.0);
    }
    // A front's square holds its update below the diagonal, by columns, and its grounds on the
    // diagonal.
    double* update = workspace.square_of(index);
    std::fill_n(update, square(front.later()), 0.0);
    for (Id k = 0; k < front.columns; ++k) {
      for (Id i = fronts_.first_edge[front.first + k]; i < fronts_.first_edge[front.first + k + 1];
           ++i) {
        front.column(k)[fronts_.edge_row[i]] += numbers_.weights[fronts_.edge[i]];
      }
    }
    fronts_.each_child(
        index, [&](Index child) { add_update(front, update, child, workspace.square_of(child)); });
    for (Index first = 0; first < front.columns; first += kColumnBlock)
      eliminate_block(front, first, workspace.alone);
    add_fill(front, update, workspace.alone);
    for (Index j = 0; front.ground != nullptr && j < front.later(); ++j)
      update[j * (front.later() + 1)] = front.ground[front.columns + j];
  }

 private:
  struct OpenFront : Front {
    double* shares;
    double* ground;

    [[nodiscard]] double* column(Index k) const { return shares + k * size; }
  };

  void add_update(const OpenFront& front, double* update, Index child, const double* from) {
    const Index size = fronts_.all[child].later();
    const Id* row = fronts_.row_in_parent.data() + fronts_.all[child].rows;
    for (Index j = 0; front.ground != nullptr && j < size; ++j)
      front.ground[row[j]] += from[j * (size + 1)];
    for (Index j = 0; j + 1 < size; ++j) {
      const Index skipped = row[j] < front.columns ? 0 : front.columns;
      double* to =
          skipped == 0 ? front.column(row[j]) : update + (row[j] - skipped) * front.later();
      for (Index i = j + 1; i < size; ++i) to[row[i] - skipped] += from[j * size + i];
    }
  }

  void eliminate_block(const OpenFront& front, Index first, bool alone) {
    const Index size = front.size;
    const Index end = smaller<Index>(first + kColumnBlock, front.columns);
    double* pivot = &pivot_[front.first];
    if (first > 0) {
      const double* done = front.column(0) + first;
      add_product(backend_,
                  {size - first, end - first, first, done, size, done, size, 1, pivot,
                   front.column(first) + first, size},
                  alone);
    }
    for (Index k = first; k < end; ++k) {
      double* column = front.column(k);
      for (Index l = first; l < k; ++l) {
        const double* earlier = front.column(l);
        add_multiple(column, earlier, pivot[l] * earlier[k], k + 1, size);
      }
      double degree = 0;
#pragma omp simd reduction(+ : degree)
      for (Index i = k + 1; i < size; ++i) degree += column[i];
      pivot[k] = degree;
      const double inverse = inverse_pivot_[front.first + k] =
          invert_pivot(pivot[k], front.ground != nullptr ? front.ground[k] : 0);
      for (Index i = k + 1; i < size; ++i) column[i] *= inverse;
      if (front.ground != nullptr) add_multiple(front.ground, column, front.ground[k], k + 1, size);
    }
  }

  void add_fill(const OpenFront& front, double* update, bool alone) {
    const Index later = front.later();
    const double* shares = front.column(0) + front.columns;
    const double* pivot = &pivot_[front.first];
    if (front.columns > 2 && later * later * front.columns >= kLeastProduct) {
      add_product(backend_,
                  {later, later, front.columns, shares, front.size, shares, front.size, 1, pivot,
                   update, later, true},
                  alone);
      return;
    }
    for (Index j = 0; j + 1 < later; ++j) {
      for (Index k = 0; k < front.columns; ++k) {
        const double* column = shares + k * front.size;
        add_multiple(update + j * later, column, pivot[k] * column[j], j + 1, later);
      }
    }
  }

  Backend& backend_;
  const Numbers& numbers_;
  const Fronts& fronts_;
  Buffer<double> pivot_;
  double* inverse_pivot_;
  const double* ground_;
};

/// Eliminates every node of L − diag(shift·mass), in the order of `factor`. `mass` may be empty.
Numbers eliminate(Backend& backend, const Factor& factor, const Edges& edges,
                  const Buffer<double>& mass, double shift, bool keeps_shares) {
  const Numbers numbers{allocate<double>(backend, factor.peeled.edges),
                        allocate<double>(backend, mass.size()),
                        allocate<double>(backend, keeps_shares ? factor.peeled.arcs.size() : 0),
                        allocate<double>(backend, keeps_shares ? factor.fronts.entries : 0),
                        allocate<double>(backend, edges.nodes)};
  double* weights = numbers.weights.data();
  std::fill(std::copy_n(edges.w.data(), edges.count(), weights), weights + factor.peeled.edges,
            0.0);
  for (Index u = 0; u < mass.size(); ++u) numbers.ground[factor.position[u]] = -shift * mass[u];
  eliminate_peeled(factor, numbers);
  Elimination elimination(backend, factor, numbers);
  factor.schedule.visit(backend, factor.fronts, factor.most_threads, true,
                        [&](Index begin, Index end, const FrontWorkspace& workspace) {
                          vectorized<4>(backend.simd(), [&] {
                            for (Index front = begin; front < end; ++front)
                              elimination.run(front, workspace);
                          });
                        });
  return numbers;
}

void keep(const Numbers& numbers, Factor& factor) {
  factor.peeled_shares = numbers.peeled_shares;
  factor.shares = numbers.shares;
  factor.inverse_pivot = numbers.inverse_pivot;
}

}  // namespace

double peak_bytes(const Factor& factor, Index threads) {
  const auto bytes = [](const auto&... arrays) {
    return (double(sizeof(arrays[0]) * arrays.size()) + ...);
  };
  const Peeling& peeled = factor.peeled;
  const Fronts& fronts = factor.fronts;
  const double pattern =
      bytes(factor.position, peeled.rounds, peeled.arcs, peeled.pairs, fronts.position, fronts.all,
            fronts.rows, fronts.row_in_parent, fronts.first_edge, fronts.edge, fronts.edge_row);
  const Index entries = peeled.arcs.size() + fronts.entries + factor.position.size();
  // A factorisation works on each edge's weight and each pivot, and an inversion on resistances.
  const Index working = peeled.edges + factor.position.size();
  return pattern + 8 * double(entries + working) + factor.schedule.bytes(threads);
}

std::shared_ptr<const Factor> try_factor(Backend& backend, const Edges& edges,
                                         const FactorBudget& budget, const Adjacency* adjacency) {
  if (!backend.direct || edges.count() == 0 || budget.flops_per_edge == 0) return nullptr;
  backend.progress.tick();
  const double most_bytes = backend.memory.factor_bytes(edges.nodes, edges.count());
  auto pattern = find_pattern(backend, edges, budget, most_bytes, adjacency);
  if (!pattern) return nullptr;
  const auto factor = std::make_shared<Factor>(std::move(*pattern));
  const FrontSchedule& schedule = factor->schedule;
  factor->most_threads =
      schedule.threads_within(most_bytes - (peak_bytes(*factor, 1) - schedule.bytes(1)));
  if (factor->most_threads == 0) return nullptr;

  factor->graph_edges = edges.count();
  keep(eliminate(backend, *factor, edges, {}, 0, true), *factor);
  return factor;
}

std::shared_ptr<const Factor> shift_factor(Backend& backend, const Factor& factor,
                                           const Edges& edges, const Buffer<double>& mass,
                                           double shift) {
  const auto shifted = std::make_shared<Factor>(factor);
  keep(eliminate(backend, factor, edges, mass, shift, true), *shifted);
  return shifted;
}

std::shared_ptr<const Factor> refactor(Backend& backend, const Factor& factor, const Edges& edges) {
  return shift_factor(backend, factor, edges, {}, 0);
}

std::optional<Index> count_eigenvalues_below(Backend& backend, const Factor& factor,
                                             const Edges& edges, const Buffer<double>& mass,
                                             double shift) {
  backend.progress.tick();
  const auto inverse = eliminate(backend, factor, edges, mass, shift, false).inverse_pivot;
  const Sums pivots = sums(backend, edges.nodes, [&](Index row) {
    return Sums{double(inverse[row] < 0), double(!std::isnormal(inverse[row]))};
  });
  return pivots.second == 0 ? std::optional(Index(pivots.first)) : std::nullopt;
}

double flops_of(const Factor& factor) { return factor.peeled.flops() + factor.fronts.flops; }

Buffer<Id> factor_positions(const Factor& factor) { return factor.position; }

}  // namespace goku::cpu
