// Selected inversion of a factor, in terms of resistances. Let node u have the degree d when it is
// eliminated, and let p hold its edges' shares of d. Its resistance to any node j of its front is
//
//   R_uj = 1/d + (Rp)_j − pᵀRp/2.
//
// By Foster's theorem the last term is under k/2d for k neighbours, and R_uj is at least 1/d. So
// unlike differences of the inverse's entries, this formula loses no digits to the weights.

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

/// Goes through the fronts from the root down. Each front gets from its parent the resistances
/// among its nodes that are eliminated later, and finds the resistances of the nodes that it
/// eliminates itself, its columns.
class Inversion {
 public:
  Inversion(Backend& backend, const Factor& factor, const FactorResistances& out)
      : backend_(backend),
        factor_(factor),
        fronts_(factor.fronts),
        of_edges_(out.of_edges.data()),
        to_ground_(factor.in_core(out.to_ground)),
        inverse_pivot_(factor.in_core(factor.inverse_pivot)) {}

  void run(Index index, const FrontWorkspace& workspace) const {
    const Front& front = fronts_.all[index];
    const Index size = front.size;
    // The resistances among all the front's rows, by columns, and then each row's to the ground.
    double* r = workspace.scratch;
    double* grounded = r + size * size;
    const double* given = workspace.square_of(index);
    for (Index j = 0, later = front.later(); j < later; ++j) {
      double* to = r + (front.columns + j) * size + front.columns;
      for (Index i = 0; i < later; ++i) to[i] = given[j * later + i];
      grounded[front.columns + j] = to_ground_[fronts_.rows[front.rows + j]];
    }
    for (Index end = front.columns; end > 0; end -= kColumnBlock) {
      invert_block(front, larger<Index>(0, end - kColumnBlock), end, r, workspace.alone);
    }
    for (Index k = 0; k < front.columns; ++k) {
      to_ground_[front.first + k] = grounded[k];
      for (Id i = fronts_.first_edge[front.first + k]; i < fronts_.first_edge[front.first + k + 1];
           ++i) {
        of_edges_[fronts_.edge[i]] = r[k * size + fronts_.edge_row[i]];
      }
    }
    fronts_.each_child(index,
                       [&](Index child) { pass_down(r, size, child, workspace.square_of(child)); });
  }

 private:
  void invert_block(const Front& front, Index first, Index end, double* r, bool alone) const {
    const Index size = front.size;
    double* grounded = r + size * size;
    // For the rows from `split` on, one matrix product gives most of the terms of Rp.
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
      const double own = inverse_pivot_[front.first + k] - dot_from(y, p, k + 1, size) / 2;
      grounded[k] = own + dot_from(grounded, p, k + 1, size);
      y[k] = 0;
      for (Index i = k + 1; i < size; ++i) y[i] += own;
      for (Index i = k + 1; i < split; ++i) r[i * size + k] = y[i];
    }
    for (Index i = split; i < size; ++i) {
      for (Index k = first; k < end; ++k) r[i * size + k] = r[k * size + i];
    }
  }

  void pass_down(const double* r, Index size, Index child, double* to) const {
    const Index later = fronts_.all[child].later();
    const Id* row = &fronts_.row_in_parent[fronts_.all[child].rows];
    for (Index j = 0; j < later; ++j) {
      for (Index i = 0; i < later; ++i) *to++ = r[row[j] * size + row[i]];
    }
  }

  Backend& backend_;
  const Factor& factor_;
  const Fronts& fronts_;
  double* of_edges_;
  double* to_ground_;
  const double* inverse_pivot_;
};

/// Finds the resistances of the peeled nodes' arcs, once those of the core's edges are known.
void invert_peeled(const Factor& factor, const FactorResistances& out) {
  each_step_backward(factor.peeled, [&](auto degree, PeeledStep step) {
    const Arc* arcs = factor.peeled.arcs.data() + step.first_arc;
    const Id* pair = factor.peeled.pairs.data() + step.first_pair;
    const double* p = factor.peeled_shares.data() + step.first_arc;
    double y[kMostPeeledDegree] = {};
    double own = factor.inverse_pivot[step.row];
    double grounded = 0;
    for (int i = 0; i < degree; ++i) {
      for (int j = 0; j < i; ++j) {
        const double across = out.of_edges[*pair++];
        y[i] += p[j] * across;
        y[j] += p[i] * across;
      }
      own -= p[i] * y[i];  // So far y[i] has the terms j < i, which is each pair once.
      grounded += p[i] * out.to_ground[arcs[i].node];
    }
    out.to_ground[step.row] = own + grounded;
    for (int i = 0; i < degree; ++i) out.of_edges[arcs[i].edge] = own + y[i];
  });
}

}  // namespace

FactorResistances invert_selected(Backend& backend, const Factor& factor) {
  const FactorResistances out{allocate<double>(backend, factor.peeled.edges),
                              allocate<double>(backend, factor.position.size())};
  const Inversion inversion(backend, factor, out);
  factor.schedule.visit(backend, factor.fronts, factor.most_threads, false,
                        [&](Index begin, Index end, const FrontWorkspace& workspace) {
                          vectorized<4>(backend.simd(), [&] {
                            for (Index front = end - 1; front >= begin; --front)
                              inversion.run(front, workspace);
                          });
                        });
  invert_peeled(factor, out);
  return {out.of_edges.slice(0, factor.graph_edges), out.to_ground};
}

Buffer<double> all_resistances(Backend& backend, const Factor& factor) {
  const Index n = factor.position.size();
  const auto r = filled(backend, n * n, 0.0);
  // add_row() fills in row u of the table. At its elimination, node u had the shares p in its edges
  // to the rows in `later`.
  std::vector<Index> later;
  const auto add_row = [&](Index u, const double* p) {
    if (u % 16 == 0) backend.progress.tick();
    vectorized<4>(backend.simd(), [&] {
      double* y = &r[u * n];
      for (std::size_t i = 0; i < later.size(); ++i)
        add_multiple(y, &r[later[i] * n], p[i], u + 1, n);
      double own = factor.inverse_pivot[u];
      for (std::size_t i = 0; i < later.size(); ++i) own -= p[i] * y[later[i]] / 2;
      for (Index j = u + 1; j < n; ++j) r[j * n + u] = y[j] += own;
    });
  };
  const Fronts& fronts = factor.fronts;
  const Peeling& peeled = factor.peeled;
  for (auto front = fronts.all.rbegin(); front != fronts.all.rend(); ++front) {
    later.clear();
    for (Index i = 0; i < front->later(); ++i)
      later.push_back(peeled.steps + fronts.rows[front->rows + i]);
    for (Index k = front->columns - 1; k >= 0; --k) {
      add_row(peeled.steps + front->first + k, factor.column(*front, k) + k + 1);
      later.insert(later.begin(), peeled.steps + front->first + k);
    }
  }
  each_step_backward(peeled, [&](int degree, PeeledStep step) {
    later.clear();
    for (int i = 0; i < degree; ++i) later.push_back(peeled.arcs[step.first_arc + i].node);
    add_row(step.row, factor.peeled_shares.data() + step.first_arc);
  });
  return r;
}

}  // namespace goku::cpu
