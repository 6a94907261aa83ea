#include "linalg/laplacian.hpp"

#include "tests/support/backend_test.hpp"

namespace goku::GOKU_BACKEND {
namespace {

using LaplacianProduct = BackendTest;

/// Integer weights and vectors make every way to the product exact, but for the twin's division.
template <class T, int W>
void check_product(SparseProduct kind, TestGraph graph, double tolerance) {
  ContextOptions options = context_options();
  options.product = kind;
  Backend backend = make_backend(options);
  for (Index e = 0; e < graph.edges(); ++e) graph.weights[e] = double(1 + e % 3);
  const Graph listed = reference::write(network_of(graph));
  const Index cells = Index{graph.nodes} * W;
  std::vector<T> x(cells);
  for (Index i = 0; i < cells; ++i) x[i] = T(i * 5 % 7 - 3);

  std::vector<double> expected(cells);
  std::vector<double> energy(W);
  for (Index i = 0; i < listed.edges() * W; ++i) {
    const Index u = Index{listed.sources[i / W]} * W + i % W;
    const Index v = Index{listed.targets[i / W]} * W + i % W;
    const double flow = listed.weights[i / W] * (x[u] - x[v]);
    expected[u] += flow;
    expected[v] -= flow;
    energy[i % W] += flow * (x[u] - x[v]);
  }

  const Edges edges{graph.nodes, upload(backend, listed.sources.data(), listed.edges()),
                    upload(backend, listed.targets.data(), listed.edges()),
                    upload(backend, listed.weights.data(), listed.edges())};
  const Product<T, W> product(backend, make_laplacian(backend, edges, true).template as<T>());
  EXPECT_EQ(bool(product.library), kind == SparseProduct::cusparse && listed.edges() > 0 &&
                                       Backend::kDevice == Device::cuda);
  backend.copy_from_host(product.x.cells.data(), x.data(), cells * sizeof(T));
  const auto out = allocate<double>(backend, W);
  run_product(backend, product, product.x,
              [=] GOKU_DEVICE(int c, Sums total) { out[c] = total.first; });
  const auto y = download(backend, product.y.cells);
  EXPECT_TRUE(near({y.begin(), y.end()}, expected, 0, tolerance * graph.nodes)) << "width " << W;
  EXPECT_TRUE(near(download(backend, out), energy, tolerance)) << "width " << W;
}

TEST_F(LaplacianProduct, IsTheSameByOurKernelAndByCusparse) {
  auto graphs = awkward_graphs();
  graphs.push_back({"hub", shuffled(star(scaled(10'000, 2100)), 1)});
  for (const auto& [name, graph] : graphs) {
    for (const SparseProduct kind : {SparseProduct::fused, SparseProduct::cusparse}) {
      const bool fused = kind == SparseProduct::fused;
      SCOPED_TRACE(name + (fused ? ", fused" : ", cuSPARSE"));
      check_product<double, 1>(kind, graph, fused ? 0 : 1e-14);
      check_product<float, 16>(kind, graph, fused ? 0 : 1e-6);
    }
  }
}

}  // namespace
}  // namespace goku::GOKU_BACKEND
