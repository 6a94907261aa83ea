#include <cmath>

#include "analysis/metrics/spectrum.hpp"
#include "goku/reference.hpp"
#include "tests/support/backend_test.hpp"

namespace goku::GOKU_BACKEND {
namespace {

using Spectrum = BackendTest;

TEST_F(Spectrum, IsExactOnSmallComponents) {
  for (const auto& [name, graph] : awkward_graphs()) {
    const Edges edges = put(network_of(graph));
    EXPECT_TRUE(near(exact_spectrum(backend, edges, find_components(backend, edges)),
                     reference::spectrum(graph.view()), 1e-10, 1e-9))
        << name;
  }
}

TEST_F(Spectrum, IsEstimatedWithinAFewPercent) {
  // The cliques' spectrum is three atoms, which must not be smeared.
  const Id n = scaled(600, 24);
  const std::vector<TestGraph> graphs{random_connected(n, Index{4} * n, 1),
                                      side_by_side({clique(n / 6), clique(n / 3)})};
  for (const TestGraph& graph : is_slow() ? std::vector{graphs[0]} : graphs) {
    const auto expected = reference::spectrum(graph.view());
    const auto found = estimate_spectrum(backend, put(network_of(graph)), {1, Purpose::quadrature});
    double difference = 0;
    double norm = 0;
    for (std::size_t i = 0; i < expected.size(); ++i) {
      difference += square(found.at(i) - expected[i]);
      norm += square(expected[i]);
    }
    EXPECT_LE(std::sqrt(difference / norm), 0.3 / std::sqrt(double(graph.nodes)) + 0.02);
  }
}

}  // namespace

}  // namespace goku::GOKU_BACKEND
