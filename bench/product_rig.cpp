// Compiled once for each backend.

#include "bench/product_rig.hpp"

#include <memory>

#include "linalg/laplacian.hpp"

namespace goku::GOKU_BACKEND {
namespace {

constexpr int kWide = 16;

/// A GPU reaches its bandwidth only with wide loads.
struct alignas(16) Chunk {
  double halves[2];
};

void copy_chunks(Backend& backend, const Buffer<Chunk>& from, const Buffer<Chunk>& to) {
  for_each(backend, from.size(), [=] GOKU_DEVICE(Index i) { to[i] = from[i]; });
}

bench::Traffic copy_traffic(Backend& backend, Index bytes) {
  const auto from = filled(backend, bytes / Index{sizeof(Chunk)}, Chunk{{1, 2}});
  const auto to = allocate<Chunk>(backend, from.size());
  return {[=, &backend] { copy_chunks(backend, from, to); }, 2.0 * double(bytes)};
}

template <class T>
void fill_unevenly(Backend& backend, const Buffer<T>& cells) {
  for_each(backend, cells.size(), [=] GOKU_DEVICE(Index i) { cells[i] = T(i % 7 - 3); });
}

template <class T, int W>
void run_alone(Backend& backend, const Product<T, W>& product) {
  if (product.library) return product.library();
  const auto y = product.y;
  multiply(backend, product.matrix, product.x,
           [=] GOKU_DEVICE(Index u, int column, T value) { y(u, column) = value; });
}

template <class T, int W>
void run_with_dots(Backend& backend, const Product<T, W>& product, const Panel<T, W>& r,
                   const Buffer<Sums>& dots) {
  run_product(backend, product, r, [=] GOKU_DEVICE(int column, Sums sum) { dots[column] = sum; });
}

template <class T, int W>
bench::ProductRig make_rig(const std::shared_ptr<Backend>& owner, const Edges& edges,
                           bool with_dots) {
  Backend& backend = *owner;
  const Product<T, W> product(backend, make_laplacian(backend, edges, true).template as<T>());
  fill_unevenly(backend, product.x.cells);

  const Index panel_bytes = edges.nodes * W * Index{sizeof(T)};
  const Index matrix_bytes =
      edges.nodes * Index{sizeof(Index)} + 2 * edges.count() * Index{sizeof(Id) + sizeof(T)};
  bench::Traffic traffic{[=, &backend] { run_alone(backend, product); },
                         double(matrix_bytes + (with_dots ? 3 : 2) * panel_bytes)};
  if (with_dots) {
    const auto r = allocate_panel<T, W>(backend, edges.nodes);
    fill_unevenly(backend, r.cells);
    const auto dots = allocate<Sums>(backend, W);
    traffic.queue = [=, &backend] { run_with_dots(backend, product, r, dots); };
  }
  // A copy of one column would fit in a GPU's cache.
  return {[owner] { owner->synchronize(); }, traffic,
          copy_traffic(backend, panel_bytes / W * kWide)};
}

}  // namespace

bench::ProductRig make_product_rig(const ContextOptions& options,
                                   const generate::GeneratedGraph& graph, bench::ProductForm form) {
  const auto backend = std::make_shared<Backend>(options);
  const Edges listed{graph.nodes, upload(*backend, graph.sources.data(), graph.edges()),
                     upload(*backend, graph.targets.data(), graph.edges()),
                     filled(*backend, graph.edges(), 1.0)};
  const Edges edges = contract(*backend, listed, sequence(*backend, graph.nodes), graph.nodes);
  const auto narrow = form.doubles ? make_rig<double, 1> : make_rig<float, 1>;
  const auto wide = form.doubles ? make_rig<double, kWide> : make_rig<float, kWide>;
  return (form.columns == 1 ? narrow : wide)(backend, edges, form.with_dots);
}

}  // namespace goku::GOKU_BACKEND
