#pragma once

#include "linalg/eigen/problem.hpp"

namespace goku::GOKU_BACKEND {

/// The matrices L and M of an eigenproblem in one precision, laid out for LOBPCG's passes.
template <class T>
struct EigenOperator {
  LaplacianMatrix<T> matrix;
  Buffer<T> degree;
  Buffer<T> mass;
  Buffer<T> inverse_mass;
  /// Each row's node, and each node's row. Both are empty where the rows are in the nodes' order.
  Buffer<Id> node = {};
  Buffer<Id> row = {};
};

EigenOperator<double> precise_operator(Backend& backend, const EigenProblem& problem);

/// The operator in fp32. With `sorts_rows`, the rows are in the order of their lengths. On a graph
/// with uneven degrees, a product then takes half as long: a CPU predicts where each row ends, and
/// a GPU's warp has rows that end together. A mesh is better left in its order, which keeps
/// neighbours close in memory.
EigenOperator<float> rough_operator(Backend& backend, const EigenProblem& problem, bool sorts_rows);

}  // namespace goku::GOKU_BACKEND
