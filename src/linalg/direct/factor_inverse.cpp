// Selected inversion of a factor, in terms of resistances. A node u that left with the degree d and
// the shares p has, to any node j of its front,
//
//   R_uj = 1/d + (Rp)_j − pᵀRp/2.
//
// By Foster's theorem the last term is under (its neighbours)/2d, and R_uj is at least 1/d. So
// unlike differences of the inverse's entries, this loses no digits to the weights.

#include <algorithm>

#include "backend/cpu/matrix_product.hpp"
#include "linalg/direct/factor_entries.hpp"

namespace goku::cpu {
namespace {

double dot_from(const double* a, const double* b, Index begin, Index end) {
  double total = 0;
#pragma omp simd reduction(+ : total)
  for (Index i = begin; i < end; ++i) total += a[i] * b[i];
  return total;
}

/// Each front gets the resistances among its later nodes from its parent, and finds those of its
/// columns.
class Inversion {
 public:
  Inversion(Backend& backend, const Factor& factor, const FactorResistances& out)
      : backend_(backend),
        factor_(factor),
        fronts_(factor.fronts),
        out_(out),
        known_(fronts_.all.size()) {}

  /// `room` grows to hold the front's square of resistances, by columns, and each row's to ground.
  void run(Index index, bool alone, std::vector<double>& room) {
    const Front& front = fronts_.all[index];
    const Index size = front.size;
    if (std::ssize(room) < size * (size + 1)) room = std::vector<double>(size * (size + 1));
    double* r = room.data();
    double* grounded = r + size * size;
    const std::unique_ptr<double[]> given = std::move(known_[index]);
    for (Index j = 0, later = front.later(); j < later; ++j) {
      double* to = r + (front.columns + j) * size + front.columns;
      for (Index i = 0; i < later; ++i) to[i] = given ? given[j * later + i] : 0;
      grounded[front.columns + j] = out_.to_ground[fronts_.rows[front.rows + j]];
    }
    for (Index end = front.columns; end > 0; end -= kColumnBlock) {
      invert_block(front, larger<Index>(0, end - kColumnBlock), end, r, alone);
    }
    for (Index k = 0; k < front.columns; ++k) {
      out_.to_ground[front.first + k] = grounded[k];
      for (Id i = fronts_.first_edge[front.first + k]; i < fronts_.first_edge[front.first + k + 1];
           ++i) {
        out_.of_edges[fronts_.edge[i]] = r[k * size + fronts_.edge_row[i]];
      }
    }
    fronts_.each_child(index, [&](Index child) { pass_down(r, size, child); });
  }

 private:
  void invert_block(const Front& front, Index first, Index end, double* r, bool alone) const {
    const Index size = front.size;
    double* grounded = r + size * size;
    // The rows from `split` on get most of Rp from one product.
    const Index split =
        end - first > 2 && square(size - end) * (end - first) >= kLeastProduct ? end : size;
    if (split < size) {
      for (Index k = first; k < end; ++k) std::fill(r + k * size + end, r + (k + 1) * size, 0.0);
      add_product(
          backend_,
          {size - end, end - first, size - end, r + end * size + end, size,
           factor_.column(front, first) + end, 1, size, nullptr, r + first * size + end, size},
          alone);
    }
    for (Index k = end - 1; k >= first; --k) {
      const double* p = factor_.column(front, k);
      double* y = r + k * size;
      for (Index l = k + 1; l < split; ++l) {
        const double* other = r + l * size;
        y[l] = dot_from(other, p, k + 1, size);
        for (Index i = split; i < size; ++i) y[i] += p[l] * other[i];
      }
      const double own = factor_.inverse_pivot[front.first + k] - dot_from(y, p, k + 1, size) / 2;
      grounded[k] = own + dot_from(grounded, p, k + 1, size);
      y[k] = 0;
      for (Index i = k + 1; i < size; ++i) y[i] += own;
      for (Index i = k + 1; i < split; ++i) r[i * size + k] = y[i];
    }
    for (Index i = split; i < size; ++i) {
      for (Index k = first; k < end; ++k) r[i * size + k] = r[k * size + i];
    }
  }

  void pass_down(const double* r, Index size, Index child) {
    const Index later = fronts_.all[child].later();
    if (later == 1) return;
    const Id* row = &fronts_.row_in_parent[fronts_.all[child].rows];
    known_[child] = std::make_unique_for_overwrite<double[]>(later * later);
    double* to = known_[child].get();
    for (Index j = 0; j < later; ++j) {
      for (Index i = 0; i < later; ++i) *to++ = r[row[j] * size + row[i]];
    }
  }

  Backend& backend_;
  const Factor& factor_;
  const Fronts& fronts_;
  const FactorResistances& out_;
  std::vector<std::unique_ptr<double[]>> known_;
};

}  // namespace

FactorResistances invert_selected(Backend& backend, const Factor& factor) {
  const Index n = factor.inverse_pivot.size();
  const FactorResistances out{allocate<double>(backend, factor.fronts.first_edge[n]),
                              allocate<double>(backend, n)};
  Inversion inversion(backend, factor, out);
  std::vector<double> shared_room;
  visit_fronts(backend, factor.fronts, false, [&](Index begin, Index end, bool alone) {
    std::vector<double> own_room;
    vectorized<4>(backend.simd(), [&] {
      for (Index front = end - 1; front >= begin; --front)
        inversion.run(front, alone, alone ? shared_room : own_room);
    });
  });
  return out;
}

Buffer<double> all_resistances(Backend& backend, const Factor& factor) {
  const Index n = factor.inverse_pivot.size();
  const auto r = filled(backend, n * n, 0.0);
  for (const Front& front : std::vector(factor.fronts.all.rbegin(), factor.fronts.all.rend())) {
    backend.progress.tick();
    const auto node = [&](Index i) {
      return i < front.columns ? front.first + i
                               : factor.fronts.rows[front.rows + i - front.columns];
    };
    vectorized<4>(backend.simd(), [&] {
      for (Index k = front.columns - 1; k >= 0; --k) {
        const Index u = node(k);
        const double* p = factor.column(front, k);
        double* y = &r[u * n];
        for (Index i = k + 1; i < front.size; ++i) add_multiple(y, &r[node(i) * n], p[i], u + 1, n);
        double own = factor.inverse_pivot[u];
        for (Index i = k + 1; i < front.size; ++i) own -= p[i] * y[node(i)] / 2;
        for (Index j = u + 1; j < n; ++j) r[j * n + u] = y[j] += own;
      }
    });
  }
  return r;
}

}  // namespace goku::cpu
