#include "linalg/eigen/rayleigh_ritz.hpp"

#include <Eigen/Core>
#include <Eigen/QR>
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>

#include "backend/cpu/dense.hpp"

namespace goku {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

/// Row-major and column-major are the same for a symmetric matrix.
Eigen::Map<const MatrixXd> symmetric(const SmallMatrix& matrix) {
  return {matrix.cells.data(), matrix.size, matrix.size};
}

SmallMatrix projected(const SmallMatrix& matrix, const MatrixXd& basis) {
  SmallMatrix out(int(basis.cols()));
  Eigen::Map<MatrixXd> cells(out.cells.data(), out.size, out.size);
  cells.triangularView<Eigen::Upper>() = basis.transpose() * (symmetric(matrix) * basis);
  cells = cells.selfadjointView<Eigen::Upper>();
  return out;
}

/// Gram–Schmidt in the mass's inner product. The result's columns are orthonormal combinations of
/// the basis. A vector with less than `dependent` of its squared norm left gives no column, and
/// `source` lists the vectors that give a column.
MatrixXd orthonormalize(const SmallMatrix& mass, double dependent, std::vector<int>& source) {
  const int size = mass.size;
  MatrixXd basis = MatrixXd::Zero(size, size);
  // The mass times the basis, which is the Cholesky factor.
  MatrixXd images = MatrixXd::Zero(size, size);
  for (int i = 0; i < size; ++i) {
    const auto rank = std::ssize(source);
    const VectorXd along = images.row(i).head(rank);
    const double left = mass(i, i) - along.squaredNorm();
    if (!(left > dependent * mass(i, i))) continue;
    const double scale = 1 / std::sqrt(left);
    basis.col(rank).head(i) = basis.topLeftCorner(i, rank) * (-scale * along);
    basis(i, rank) = scale;
    images.col(rank).tail(size - i) = scale * (symmetric(mass).col(i).tail(size - i) -
                                               images.bottomLeftCorner(size - i, rank) * along);
    source.push_back(i);
  }
  return basis.leftCols(std::ssize(source));
}

/// Jacobi's method, which unlike QR resolves eigenvalues of 1e-15 beside ones of 1 (Demmel and
/// Veselić 1992). It replaces the matrix by its eigenvectors, in the order of their values.
VectorXd diagonalize_graded(Eigen::Map<MatrixXd> a) {
  const Index size = a.rows();
  MatrixXd vectors = MatrixXd::Identity(size, size);
  bool turned = true;
  for (int sweep = 0; turned && sweep < 30; ++sweep) {
    turned = false;
    for (Index p = 0; p < size; ++p) {
      for (Index q = p + 1; q < size; ++q) {
        const double off = a(p, q);
        if (!(square(off) > square(4 * DBL_EPSILON) * std::abs(a(p, p) * a(q, q)))) continue;
        const double zeta = (a(q, q) - a(p, p)) / (2 * off);
        const double tangent =
            std::copysign(1 / (std::abs(zeta) + std::sqrt(1 + zeta * zeta)), zeta);
        const double cosine = 1 / std::sqrt(1 + tangent * tangent);
        const double first = a(p, p) - tangent * off;
        const double second = a(q, q) + tangent * off;
        const Eigen::JacobiRotation<double> rotation(cosine, tangent * cosine);
        a.applyOnTheRight(p, q, rotation);
        vectors.applyOnTheRight(p, q, rotation);
        a(p, p) = first;
        a(q, q) = second;
        a(p, q) = a(q, p) = 0;
        a.row(p) = a.col(p).transpose();
        a.row(q) = a.col(q).transpose();
        turned = true;
      }
    }
  }
  std::vector<Index> order(size);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](Index k) { return a(k, k); });
  VectorXd values = a.diagonal()(order);
  a = vectors(Eigen::all, order);
  return values;
}

}  // namespace

GramMatrices GramMatrices::resized(int size) const {
  GramMatrices out{SmallMatrix(size), SmallMatrix(size)};
  const int shared = smaller(size, mass.size);
  for (int i = 0; i < shared; ++i) {
    for (int j = 0; j < shared; ++j) {
      out.stiffness(i, j) = stiffness(i, j);
      out.mass(i, j) = mass(i, j);
    }
  }
  return out;
}

bool GramMatrices::is_finite() const {
  return symmetric(stiffness).allFinite() && symmetric(mass).allFinite();
}

RitzStep lobpcg_step(const GramMatrices& grams, int block, int changes, bool rough) {
  const int size = grams.mass.size;
  std::vector<int> source;
  const MatrixXd basis = orthonormalize(grams.mass, rough ? 1e-4 : 1e-9, source);
  const int rank = int(basis.cols());
  SmallMatrix reduced = projected(grams.stiffness, basis);
  const Eigen::Map<MatrixXd> ritz(reduced.cells.data(), rank, rank);
  VectorXd values(rank);
  if (!rough) {
    values = diagonalize_graded(ritz);
  } else if (rank > 0 && !dense::diagonalize(rank, reduced.cells.data(), values.data())) {
    return lobpcg_step(grams, block, changes, false);
  }

  // The change is spanned by the part of the old block that lies outside the new block.
  const int kept = smaller(rank, block);
  const auto first_moved = std::ranges::lower_bound(source, block - changes) - source.begin();
  const auto moved = std::ranges::lower_bound(source, block) - source.begin() - first_moved;
  const Index found = smaller<Index>(moved, rank - kept);
  MatrixXd chosen = MatrixXd::Zero(rank, block + changes);
  chosen.leftCols(kept) = ritz.leftCols(kept);
  MatrixXd change(rank - kept, found);
  if (found > 0) {
    change = ritz.block(first_moved, kept, moved, rank - kept)
                 .transpose()
                 .householderQr()
                 .householderQ() *
             MatrixXd::Identity(rank - kept, found);
    chosen.middleCols(block, found) = ritz.rightCols(rank - kept) * change;
  }

  RitzStep step{std::vector<double>(Index{size} * (block + changes)), std::vector<double>(block),
                kept, GramMatrices().resized(block + changes), 1};
  Eigen::Map<MatrixXd> transposed(step.factors.data(), block + changes, size);
  transposed = (basis * chosen).transpose();
  step.growth = larger(1.0, (transposed.cwiseAbs2() * symmetric(grams.mass).diagonal()).maxCoeff());
  for (int k = 0; k < kept; ++k) {
    step.values[k] = step.next.stiffness(k, k) = values[k];
    step.next.mass(k, k) = 1;
  }
  const MatrixXd among_changes =
      change.transpose() * values.tail(rank - kept).asDiagonal() * change;
  for (int i = 0; i < found; ++i) {
    step.next.mass(block + i, block + i) = 1;
    for (int j = 0; j < found; ++j) step.next.stiffness(block + i, block + j) = among_changes(i, j);
  }
  return step;
}

}  // namespace goku
