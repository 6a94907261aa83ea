#pragma once

#include <cstdint>

#include "goku/array.hpp"
#include "goku/context.hpp"
#include "goku/graph.hpp"

namespace goku {

/// A square matrix in compressed sparse rows, with increasing columns in each row. cuSPARSE takes
/// the arrays as they are, with CUSPARSE_INDEX_32I.
template <Memory M>
struct BasicSparseMatrix {
  std::int64_t rows = 0;
  /// rows + 1 positions in `indices` and `values`.
  Array<std::int32_t, M> offsets;
  /// The column of each value.
  Array<std::int32_t, M> indices;
  Array<double, M> values;
};

using SparseMatrix = BasicSparseMatrix<Memory::host>;
using DeviceSparseMatrix = BasicSparseMatrix<Memory::device>;

/// L = D − A. Every row stores its diagonal, an isolated node's 0 too. It has at most kMaxCount
/// entries.
template <Memory M = Memory::host>
BasicSparseMatrix<M> laplacian(const Context& context, const BasicGraphView<M>& graph);

}  // namespace goku
