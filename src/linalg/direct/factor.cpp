#include "linalg/direct/factor.hpp"

#include <algorithm>

#include "backend/cpu/matrix_product.hpp"
#include "linalg/direct/factor_entries.hpp"
#include "linalg/direct/ordering.hpp"

namespace goku::cpu {
namespace {

/// The multifrontal method. A front gathers its nodes' edges and its children's updates, eliminates
/// its columns, and leaves its own update: the conductances that this adds among its later nodes.
class Elimination {
 public:
  Elimination(Backend& backend, const Edges& edges, Factor& factor)
      : backend_(backend),
        weights_(edges.w),
        factor_(factor),
        fronts_(factor.fronts),
        pivot_(allocate<double>(backend, edges.nodes)),
        updates_(fronts_.all.size()) {}

  void run(Index index, bool alone) {
    const Front& front = fronts_.all[index];
    std::fill_n(factor_.column(front, 0), Index{front.size} * front.columns, 0.0);
    if (front.later() > 1) updates_[index] = std::make_unique<double[]>(square(front.later()));
    double* update = updates_[index].get();
    for (Id k = 0; k < front.columns; ++k) {
      for (Id i = fronts_.first_edge[front.first + k]; i < fronts_.first_edge[front.first + k + 1];
           ++i) {
        factor_.column(front, k)[fronts_.edge_row[i]] = weights_[fronts_.edge[i]];
      }
    }
    fronts_.each_child(index, [&](Index child) { add_update(front, update, child); });
    for (Index first = 0; first < front.columns; first += kColumnBlock)
      eliminate_block(front, first, alone);
    if (update != nullptr) add_fill(front, update, alone);
  }

 private:
  void add_update(const Front& front, double* update, Index child) {
    const Index size = fronts_.all[child].later();
    const Id* row = fronts_.row_in_parent.data() + fronts_.all[child].rows;
    const std::unique_ptr<double[]> from = std::move(updates_[child]);
    for (Index j = 0; j + 1 < size; ++j) {
      const Index skipped = row[j] < front.columns ? 0 : front.columns;
      double* to = skipped == 0 ? factor_.column(front, row[j])
                                : update + (row[j] - skipped) * front.later();
      for (Index i = j + 1; i < size; ++i) to[row[i] - skipped] += from[j * size + i];
    }
  }

  void eliminate_block(const Front& front, Index first, bool alone) {
    const Index size = front.size;
    const Index end = smaller<Index>(first + kColumnBlock, front.columns);
    double* pivot = &pivot_[front.first];
    if (first > 0) {
      const double* done = factor_.column(front, 0) + first;
      add_product(backend_,
                  {size - first, end - first, first, done, size, done, size, 1, pivot,
                   factor_.column(front, first) + first, size},
                  alone);
    }
    for (Index k = first; k < end; ++k) {
      double* column = factor_.column(front, k);
      for (Index l = first; l < k; ++l) {
        const double* earlier = factor_.column(front, l);
        add_multiple(column, earlier, pivot[l] * earlier[k], k + 1, size);
      }
      double degree = 0;
#pragma omp simd reduction(+ : degree)
      for (Index i = k + 1; i < size; ++i) degree += column[i];
      pivot[k] = degree;
      const double inverse = factor_.inverse_pivot[front.first + k] = degree > 0 ? 1 / degree : 0;
      for (Index i = k + 1; i < size; ++i) column[i] *= inverse;
    }
  }

  void add_fill(const Front& front, double* update, bool alone) {
    const Index later = front.later();
    const double* shares = factor_.column(front, 0) + front.columns;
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
  Buffer<double> weights_;
  Factor& factor_;
  const Fronts& fronts_;
  Buffer<double> pivot_;
  /// Below the diagonal of a square, by columns. Each lives until its parent has taken it.
  std::vector<std::unique_ptr<double[]>> updates_;
};

}  // namespace

std::shared_ptr<const Factor> try_factor(Backend& backend, const Edges& edges,
                                         const FactorBudget& budget) {
  if (!backend.direct || edges.count() == 0 || budget.flops_per_edge == 0) return nullptr;
  backend.progress.tick();
  const auto factor = std::make_shared<Factor>();
  {
    const Adjacency adjacency = make_adjacency(backend, edges);
    const std::vector<Id> order = order_for_elimination(backend, adjacency, budget);
    if (order.empty()) return nullptr;
    factor->fronts = find_fronts(backend, adjacency, order);
  }
  // Besides its entries, a few squares of the largest front are alive at once.
  const double largest = std::ranges::max(factor->fronts.all, {}, &Front::size).size;
  const double bytes =
      8 * (double(factor->fronts.entries) + 2 * largest * largest) + 100 * double(edges.nodes);
  if (bytes > backend.memory.factor_bytes(edges.nodes, edges.count())) return nullptr;
  factor->shares = allocate<double>(backend, factor->fronts.entries);
  factor->inverse_pivot = allocate<double>(backend, edges.nodes);
  Elimination elimination(backend, edges, *factor);
  visit_fronts(backend, factor->fronts, true, [&](Index begin, Index end, bool alone) {
    vectorized<4>(backend.simd(), [&] {
      for (Index front = begin; front < end; ++front) elimination.run(front, alone);
    });
  });
  return factor;
}

double flops_of(const Factor& factor) { return factor.fronts.flops; }

Buffer<Id> factor_positions(const Factor& factor) { return factor.fronts.position; }

}  // namespace goku::cpu
