#include "backend/cpu/dense.hpp"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <atomic>

#include "backend/cpu/backend.hpp"
#include "goku/error.hpp"

namespace goku::dense {

bool invert(Index n, double* matrix) {
  Eigen::Map<Eigen::MatrixXd> a(matrix, n, n);
  const Eigen::LLT<Eigen::MatrixXd> cholesky(a);
  if (cholesky.info() != Eigen::Success) return false;
  a.setIdentity();
  cholesky.solveInPlace(a);
  return true;
}

bool diagonalize(Index n, double* matrix, double* values, bool vectors) {
  Eigen::Map<Eigen::MatrixXd> a(matrix, n, n);
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(
      a, vectors ? Eigen::ComputeEigenvectors : Eigen::EigenvaluesOnly);
  if (vectors) a = solver.eigenvectors();
  Eigen::Map<Eigen::VectorXd>(values, n) = solver.eigenvalues();
  return solver.info() == Eigen::Success;
}

}  // namespace goku::dense

namespace goku::cpu {

bool Backend::invert(Index n, const Buffer<double>& matrix) {
  return dense::invert(n, matrix.data());
}

void Backend::diagonalize(Index n, const Buffer<double>& matrices, const Buffer<double>& values,
                          bool vectors) const {
  const Index batch = values.size() / n;
  std::atomic<bool> failed = false;
  split(batch, smaller(batch, threads_for(batch * (500 + 2 * n * n * n))),
        [&](Index, Index begin, Index end) {
          for (Index i = begin; i < end; ++i) {
            if (!dense::diagonalize(n, &matrices[i * n * n], &values[i * n], vectors))
              failed = true;
          }
        });
  if (failed) throw ConvergenceError("a dense eigenproblem did not converge");
}

}  // namespace goku::cpu
