#include "linalg/eigen/rayleigh_ritz.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>

namespace goku {
namespace {

/// A vector with less than this of its squared norm left is dependent.
constexpr double kDependent = 1e-9;

void add_row(SmallMatrix& out, int to, const SmallMatrix& from, int row, double factor) {
  for (int j = 0; j < out.size; ++j) out(to, j) += factor * from(row, j);
}

double dot_rows(const SmallMatrix& a, int i, const SmallMatrix& b, int k) {
  const double* row = &a.cells[Index{i} * a.size];
  return std::inner_product(row, row + a.size, &b.cells[Index{k} * b.size], 0.0);
}

/// Gram-Schmidt in the mass's inner product: the first rows of `basis` become orthonormal
/// combinations. Returns how many there are.
int orthonormalize(const SmallMatrix& mass, SmallMatrix& basis) {
  SmallMatrix images(mass.size);
  int rank = 0;
  for (int i = 0; i < mass.size; ++i) {
    for (int j = 0; j < mass.size; ++j) {
      basis(rank, j) = i == j ? 1 : 0;
      images(rank, j) = mass(i, j);
    }
    for (int k = 0; k < rank; ++k) {
      const double along = dot_rows(basis, rank, images, k);
      add_row(basis, rank, basis, k, -along);
      add_row(images, rank, images, k, -along);
    }
    const double left = dot_rows(basis, rank, images, rank);
    if (!(left > kDependent * mass(i, i))) continue;
    for (int j = 0; j < mass.size; ++j) {
      basis(rank, j) /= std::sqrt(left);
      images(rank, j) /= std::sqrt(left);
    }
    ++rank;
  }
  return rank;
}

void rotate_rows(SmallMatrix& matrix, int p, int q, double cosine, double sine) {
  for (int j = 0; j < matrix.size; ++j) {
    const double first = matrix(p, j);
    matrix(p, j) = cosine * first - sine * matrix(q, j);
    matrix(q, j) = sine * first + cosine * matrix(q, j);
  }
}

/// Jacobi's method, which unlike QR resolves eigenvalues of 1e-15 beside ones of 1 (Demmel and
/// Veselić 1992). The rows of `basis` turn with the matrix.
void diagonalize(SmallMatrix& a, SmallMatrix& basis) {
  bool turned = true;
  for (int sweep = 0; turned && sweep < 30; ++sweep) {
    turned = false;
    for (int p = 0; p < a.size; ++p) {
      for (int q = p + 1; q < a.size; ++q) {
        const double off = a(p, q);
        if (!(square(off) > square(4 * DBL_EPSILON) * std::abs(a(p, p) * a(q, q)))) continue;
        const double zeta = (a(q, q) - a(p, p)) / (2 * off);
        const double tangent =
            std::copysign(1 / (std::abs(zeta) + std::sqrt(1 + zeta * zeta)), zeta);
        const double cosine = 1 / std::sqrt(1 + tangent * tangent);
        const double first = a(p, p) - tangent * off;
        const double second = a(q, q) + tangent * off;
        rotate_rows(a, p, q, cosine, tangent * cosine);
        rotate_rows(basis, p, q, cosine, tangent * cosine);
        a(p, p) = first;
        a(q, q) = second;
        a(p, q) = a(q, p) = 0;
        for (int j = 0; j < a.size; ++j) {
          a(j, p) = a(p, j);
          a(j, q) = a(q, j);
        }
        turned = true;
      }
    }
  }
}

}  // namespace

RitzBasis rayleigh_ritz(const SmallMatrix& stiffness, const SmallMatrix& mass) {
  const int size = mass.size;
  SmallMatrix basis(size);
  const int rank = orthonormalize(mass, basis);
  SmallMatrix images(size);
  SmallMatrix projected(rank);
  for (int k = 0; k < rank; ++k) {
    for (int j = 0; j < size; ++j) add_row(images, k, stiffness, j, basis(k, j));
    for (int i = 0; i <= k; ++i) projected(i, k) = projected(k, i) = dot_rows(basis, i, images, k);
  }
  diagonalize(projected, basis);

  std::vector<int> order(rank);
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](int k) { return projected(k, k); });
  RitzBasis out{SmallMatrix(size), rank};
  for (int k = 0; k < rank; ++k) {
    for (int i = 0; i < size; ++i) out.combinations(i, k) = basis(order[k], i);
  }
  return out;
}

}  // namespace goku
