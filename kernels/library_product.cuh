#pragma once

#include <functional>
#include <type_traits>

#include "core/rows.hpp"
#include "kernels/backend.hpp"

namespace goku::cuda {

/// cuSPARSE wants offsets and columns of one type. Throws InputError if 32 bits cannot hold them.
Buffer<Id> narrow_offsets(Backend& backend, const Rows& rows);

template <class T, int W>
std::function<void()> library_product(Backend& backend, const LaplacianMatrix<T>& matrix,
                                      const Panel<T, W>& x, const Panel<T, W>& y) {
  if (backend.product() != SparseProduct::cusparse || matrix.rows.entries == 0) return nullptr;
  const Buffer<Id> offsets = narrow_offsets(backend, matrix.rows);
  const ProductArguments arguments{
      matrix.rows.count,         matrix.rows.entries, W,
      std::is_same_v<T, double>, offsets.data(),      matrix.neighbour.data(),
      matrix.weight.data(),      x.cells.data(),      y.cells.data()};
  const std::function<void()> product = backend.plan_product(arguments);
  return [product, offsets] { product(); };
}

}  // namespace goku::cuda
