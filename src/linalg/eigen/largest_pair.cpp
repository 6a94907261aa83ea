#include "linalg/eigen/largest_pair.hpp"

#include <Spectra/SymEigsSolver.h>

#include "goku/error.hpp"

namespace goku {
namespace {

struct SpectraOperator {
  using Scalar = double;
  const std::function<void(const double*, double*)>& product;
  Eigen::Index size;

  [[nodiscard]] Eigen::Index rows() const { return size; }
  [[nodiscard]] Eigen::Index cols() const { return size; }
  void perform_op(const double* x, double* y) const { product(x, y); }
};

}  // namespace

Eigenpair largest_pair(const std::function<void(const double*, double*)>& product,
                       const std::vector<double>& start, double tolerance) {
  // A longer basis takes fewer products, but is checked less often.
  constexpr Eigen::Index kBasis = 16;
  SpectraOperator map{product, std::ssize(start)};
  Spectra::SymEigsSolver<SpectraOperator> solver(map, 1, std::min(+kBasis, map.size));
  solver.init(start.data());
  solver.compute(Spectra::SortRule::LargestAlge, 1000, tolerance);
  if (solver.info() != Spectra::CompInfo::Successful) {
    throw ConvergenceError("the principal components did not converge; give coordinates");
  }
  const Eigen::VectorXd vector = solver.eigenvectors().col(0);
  return {solver.eigenvalues()[0], {vector.begin(), vector.end()}};
}

}  // namespace goku
