#pragma once

// The positional and structural encodings that graph networks take as node features.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "goku/array.hpp"
#include "goku/batch.hpp"
#include "goku/context.hpp"
#include "goku/fiedler.hpp"
#include "goku/solver_report.hpp"

namespace goku {

/// Which eigenvectors each component gets.
struct LaplacianEncodingOptions {
  /// How many columns, from 1 to 1,024.
  std::int64_t count = 1;
  /// Use D^-½·L·D^-½ in place of L.
  bool normalized = true;
  /// Begin with the component's own null vector and its eigenvalue 0, as one of the `count`.
  bool null_vector = false;
  /// Return the table of eigenvalues too.
  bool eigenvalues = true;
};

/// The laplacian_encoding() of goku/fiedler.hpp, with a choice of the Laplacian and of the first
/// column. With its null vector, a component of s nodes has s columns before the padding.
template <Memory M>
BasicBatchEigenpairs<M> laplacian_encoding(const Context& context, const BasicBatchView<M>& batch,
                                           const LaplacianEncodingOptions& options);

/// How long the walks are, and whether their probabilities may be estimates.
struct RandomWalkOptions {
  /// The most steps, from 1 to 1,024.
  std::int64_t walk_length = 20;
  /// The error that estimates may have. Exact values take quadratic time where a few steps reach
  /// much of a large graph. By default such a graph is refused, and an error of 0 computes exact
  /// values however long that takes. An error from 0.001 to 0.5 allows estimates wherever they are
  /// quicker. The estimate of p(k) then has a root mean square error of at most error·p(k) for an
  /// even k, and error·√(p(k − 1)·p(k + 1)) for an odd k.
  std::optional<double> error = std::nullopt;
  /// The seed of the random vectors of an estimate.
  std::uint64_t seed = 0;
  /// Take the entries for the arcs of a directed graph, and refuse them unless that graph is
  /// symmetric. Each edge must be listed in both directions. Unless the view has a rule for
  /// `duplicates`, it must be listed once in each, with one weight.
  bool both_directions = false;
};

/// Each node's probabilities that a random walk from it is back after 1, 2, … steps.
template <Memory M>
struct BasicReturnProbabilities {
  /// A row for each node u, with p(k) = Pᵏ(u, u) in column k − 1, for P = D⁻¹A. The row of an
  /// isolated node is 0.
  BasicMatrix<M> values;
  /// False if some rows are estimates.
  bool exact = true;
  std::vector<std::string> warnings;
  SolverReport solver = {};
};

using ReturnProbabilities = BasicReturnProbabilities<Memory::host>;
using DeviceReturnProbabilities = BasicReturnProbabilities<Memory::device>;

/// The random-walk encoding of Dwivedi et al. (arXiv 2110.07875). A walk leaves a node along an
/// edge in proportion to the edge's weight. Unlike the other calls, this one reads self-loops: a
/// loop's weight is on the diagonal of A, and so counts once in its node's degree.
template <Memory M>
BasicReturnProbabilities<M> random_walk_encoding(const Context& context,
                                                 const BasicBatchView<M>& batch,
                                                 const RandomWalkOptions& options = {});

}  // namespace goku
