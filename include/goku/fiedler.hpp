#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "goku/array.hpp"
#include "goku/batch.hpp"
#include "goku/context.hpp"
#include "goku/graph.hpp"
#include "goku/solver_report.hpp"

namespace goku {

/// Which eigenpairs to find.
struct FiedlerOptions {
  /// How many pairs, from 1 to 1,024. A graph of n nodes and c components has only n − c.
  std::int64_t count = 1;
  /// Use D^-½·L·D^-½ in place of L.
  bool normalized = false;
  /// The relative error of each eigenvalue, from 1e-10 to 0.1.
  double tolerance = 1e-6;
  /// The seed of the start vectors. It chooses the basis where an eigenvalue is repeated.
  std::uint64_t seed = 0;
  /// A number m for each node, from kMinWeight to kMaxWeight, in the memory of the graph. The
  /// problem is then Lx = λ·diag(m)·x, and the vectors are orthonormal in m. It excludes
  /// `normalized`.
  RealPointer mass = nullptr;
  /// Begin with each component's zero and null vector, the largest component first. They are among
  /// the `count` pairs. A batch does not take this option.
  bool zeros = false;
};

/// The Laplacian's smallest eigenpairs. Each component's eigenvalue 0 is left out, unless
/// FiedlerOptions::zeros is set.
template <Memory M>
struct BasicEigenpairs {
  /// The eigenvalues in increasing order, with repeats.
  std::vector<double> eigenvalues;
  /// An orthonormal column for each value, which is 0 outside one component. Its first entry above
  /// a hundredth of its largest, in magnitude, is positive.
  BasicMatrix<M> vectors;
  /// The Fiedler value, λ₂ of the whole graph: 0 if it is disconnected or has under two nodes.
  double eigenvalue = 0;
  /// The largest ‖Lx − λx‖₂ of these pairs, recomputed from the vectors. With a mass M, it is the
  /// largest ‖M^-½·(Lx − λMx)‖₂.
  double residual = 0;
  /// Each component's size and own λ₂, 0 for an isolated node, in the order of their first nodes.
  Array<std::int32_t, M> component_sizes;
  Array<double, M> component_eigenvalues;
  /// The most block iterations that a component took; 0 where all were small enough to be dense.
  int iterations = 0;
  std::vector<std::string> warnings;
  SolverReport solver = {};
};

using Eigenpairs = BasicEigenpairs<Memory::host>;
using DeviceEigenpairs = BasicEigenpairs<Memory::device>;

/// The Fiedler pair and, with a count above 1, the pairs that follow it.
template <Memory M = Memory::host>
BasicEigenpairs<M> fiedler(const Context& context, const BasicGraphView<M>& graph,
                           const FiedlerOptions& options = {});

/// The smallest eigenpairs of each graph of a batch.
template <Memory M>
struct BasicBatchEigenpairs {
  /// A row for each graph, increasing, and infinite past the graph's last pair.
  BasicMatrix<M> eigenvalues;
  /// A row for each node. Each graph's columns are as in BasicEigenpairs, and 0 past its last.
  BasicMatrix<M> vectors;
  std::vector<std::string> warnings;
  SolverReport solver = {};
};

using BatchEigenpairs = BasicBatchEigenpairs<Memory::host>;
using DeviceBatchEigenpairs = BasicBatchEigenpairs<Memory::device>;

/// Finds the smallest eigenpairs of each graph of a batch.
template <Memory M>
BasicBatchEigenpairs<M> fiedler(const Context& context, const BasicBatchView<M>& batch,
                                const FiedlerOptions& options = {});

/// The positional encoding of graph networks. Each connected component gets its own first `count`
/// eigenvectors of the normalised Laplacian after its null vector, so that a node's row depends on
/// no other component. Each vector has unit norm on its component, and the sign that
/// BasicEigenpairs describes. A component of s nodes has only s − 1 vectors, and zeros in the other
/// columns.
///
/// Here the result's `eigenvalues` has a row for each node, with the values of that node's
/// component. They are infinite where the vectors are padded. That table is as large as the
/// vectors, and has no rows if the last argument is false.
template <Memory M>
BasicBatchEigenpairs<M> laplacian_encoding(const Context& context, const BasicBatchView<M>& batch,
                                           std::int64_t count, bool eigenvalues = true);

}  // namespace goku
