#pragma once

#include <functional>
#include <type_traits>

#include "core/tuning.hpp"
#include "graph/adjacency.hpp"

namespace goku::GOKU_BACKEND {

/// Numbers in fp64 and, where a solver may use it, in fp32 too.
struct Reals {
  Buffer<double> fp64;
  Buffer<float> fp32;

  template <class T>
  [[nodiscard]] const Buffer<T>& as() const {
    if constexpr (std::is_same_v<T, float>) {
      return fp32;
    } else {
      return fp64;
    }
  }
};

Reals make_reals(Backend& backend, const Buffer<double>& values, bool with_fp32);

/// A graph's Laplacian, laid out for products in either precision.
struct Laplacian {
  Rows rows;
  Buffer<Id> neighbour;
  Reals weight;
  Reals inverse_degree;

  template <class T>
  [[nodiscard]] LaplacianMatrix<T> as() const {
    return {rows, neighbour, weight.as<T>(), inverse_degree.as<T>()};
  }
};

Laplacian make_laplacian(Backend& backend, const Edges& edges, bool with_fp32);

/// Like make_laplacian(), but with numbers in fp32 only.
Laplacian make_fp32_laplacian(Backend& backend, const Edges& edges, const Adjacency& adjacency);

/// The Laplacian of the graph that has this adjacency, and these weights on its edges.
Laplacian weigh_laplacian(Backend& backend, const Adjacency& adjacency,
                          const Buffer<double>& weights, bool with_fp32);

/// Calls finish(u, column, (Lx)_u), and `then` as sum_rows does.
template <class T, int W, class... Finish>
void multiply(Backend& backend, const LaplacianMatrix<T>& matrix, const Panel<T, W>& x,
              const Finish&... finish) {
  const Flow<T, W> flow{matrix.neighbour.data(), matrix.weight.data(), x.cells.data(),
                        matrix.is_scattered && Index(sizeof(T)) * x.cells.size() > kCachedPanelBytes
                            ? matrix.rows.entries
                            : 0};
  sum_flows(backend, matrix.rows, flow, finish...);
}

/// The product y = Lx that an iteration repeats, by goku's own kernel or by a library's equivalent.
template <class T, int W>
struct Product {
  LaplacianMatrix<T> matrix;
  Panel<T, W> x;
  Panel<T, W> y;
  std::function<void()> library;

  Product(Backend& backend, const LaplacianMatrix<T>& laplacian, bool allows_library = true)
      : matrix(laplacian),
        x(allocate_panel<T, W>(backend, matrix.rows.count)),
        y(allocate_panel<T, W>(backend, matrix.rows.count)),
        library(allows_library ? library_product(backend, matrix, x, y) : nullptr) {}
};

/// Runs the library's product, which gives Ax, and turns the result into Lx = Dx − Ax.
template <class T, int W, class Store, class Then>
void finish_library_product(Backend& backend, const Product<T, W>& product, const Store& store,
                            const Then& then) {
  product.library();
  const auto x = product.x;
  const auto y = product.y;
  const auto inverse_degree = product.matrix.inverse_degree;
  sum_columns<W>(
      backend, x.rows(),
      [=] GOKU_DEVICE(Index u, int column) {
        const T scale = inverse_degree[u];
        return store(u, column, scale > 0 ? x(u, column) / scale - y(u, column) : T{0});
      },
      then);
}

/// Runs the product, and calls then(column, {xᵀLx, xᵀr}).
template <class T, int W, class Then>
void run_product(Backend& backend, const Product<T, W>& product, const Panel<T, W>& r,
                 const Then& then) {
  const auto x = product.x;
  const auto y = product.y;
  const auto store = [=] GOKU_DEVICE(Index u, int column, T value) {
    y(u, column) = value;
    return Terms<T>{x(u, column) * value, x(u, column) * r(u, column)};
  };
  if constexpr (Backend::kDevice == Device::cuda) {
    if (product.library) return finish_library_product(backend, product, store, then);
  }
  multiply(backend, product.matrix, x, store, then);
}

/// (L + Σ d_r·e_r·e_rᵀ)⁻¹ over one node r of each component, dense. Where b sums to 0 on every
/// component, it maps b to a solution of Lx = b. Empty if the factorisation fails.
Buffer<double> grounded_inverse(Backend& backend, const Edges& edges);

}  // namespace goku::GOKU_BACKEND
