#include "linalg/eigen/operator.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// Rows of this length or more are rare enough to need no order among themselves.
constexpr Index kLongestSortedRow = 255;

template <class T>
void add_diagonals(Backend& backend, const EigenProblem& problem, EigenOperator<T>& matrices) {
  const Index n = problem.mass.size();
  matrices.matrix.inverse_degree = allocate<T>(backend, n);
  matrices.degree = allocate<T>(backend, n);
  matrices.mass = allocate<T>(backend, n);
  matrices.inverse_mass = allocate<T>(backend, n);
  const auto mass = problem.mass;
  const auto inverse_degree = problem.laplacian.inverse_degree.fp64;
  const EigenOperator<T> out = matrices;
  for_each(backend, n, [=] GOKU_DEVICE(Index i) {
    const Index u = out.node.empty() ? i : out.node[i];
    out.matrix.inverse_degree[i] = T(inverse_degree[u]);
    out.degree[i] = T(1 / inverse_degree[u]);
    out.mass[i] = T(mass[u]);
    out.inverse_mass[i] = T(1 / mass[u]);
  });
}

void sort_rows(Backend& backend, const LaplacianMatrix<double>& from, EigenOperator<float>& out) {
  const Index n = from.rows.count;
  const auto lengths = tabulate<Id>(backend, n, [=] GOKU_DEVICE(Index u) {
    return smaller(from.rows.length(u), +kLongestSortedRow);
  });
  const auto node = out.node = group_by(backend, lengths, kLongestSortedRow + 1).members;
  const auto row = out.row = places_in(backend, node, n);
  const auto offsets =
      partial_sums(backend, n, [=] GOKU_DEVICE(Index i) { return from.rows.length(node[i]); });
  out.matrix.rows = make_rows(backend, offsets);
  const auto neighbour = out.matrix.neighbour = allocate<Id>(backend, from.rows.entries);
  const auto weight = out.matrix.weight = allocate<float>(backend, from.rows.entries);
  // Nothing is summed here, but sum_rows shares a hub's entries among threads.
  sum_rows<float, 1>(
      backend, out.matrix.rows,
      [=] GOKU_DEVICE(Index i, Index arc, int) {
        const Index source = from.rows.begin(node[i]) + arc - offsets[i];
        neighbour[arc] = row[from.neighbour[source]];
        return weight[arc] = float(from.weight[source]);
      },
      [] GOKU_DEVICE(Index, int, float) {});
}

}  // namespace

EigenOperator<double> precise_operator(Backend& backend, const EigenProblem& problem) {
  EigenOperator<double> out{problem.laplacian.as<double>(), {}, {}, {}};
  add_diagonals(backend, problem, out);
  return out;
}

EigenOperator<float> rough_operator(Backend& backend, const EigenProblem& problem,
                                    bool sorts_rows) {
  const Laplacian& laplacian = problem.laplacian;
  EigenOperator<float> out{laplacian.as<float>(), {}, {}, {}};
  if (sorts_rows) {
    sort_rows(backend, laplacian.as<double>(), out);
  } else {
    out.matrix.weight = make_reals(backend, laplacian.weight.fp64, true).fp32;
  }
  add_diagonals(backend, problem, out);
  return out;
}

}  // namespace goku::GOKU_BACKEND
