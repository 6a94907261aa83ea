// Eigenvalues that lie just under a cluster, and clusters far from 0.

#include <array>
#include <cmath>
#include <numbers>

#include "goku/goku.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/graphs.hpp"
#include "tests/support/platform.hpp"
#include "tests/support/tools.hpp"

namespace goku::test {
namespace {

/// Paths of `length` edges from node 0. The first has this weight, and the others have 1.
TestGraph spider(Id legs, Id length, double weight) {
  TestGraph graph{1 + legs * length};
  for (Id u = 1; u < graph.nodes; ++u)
    graph.add((u - 1) % length == 0 ? 0 : u - 1, u, u <= length ? weight : 1);
  return graph;
}

/// The device under test, and on the CPU also the path that has no factor.
std::vector<Context> with_and_without_a_factor() {
  std::vector<Context> contexts = {make_context()};
  if (!is_slow()) contexts.push_back(make_context(iterative_options()));
  return contexts;
}

void expect_smallest(const TestGraph& graph, const FiedlerOptions& options,
                     const std::vector<double>& expected) {
  for (const Context& context : with_and_without_a_factor()) {
    const Eigenpairs found = fiedler(context, graph.view(), options);
    EXPECT_TRUE(near(found.eigenvalues, expected, options.tolerance)) << name(found.solver.path);
    EXPECT_TRUE(are_eigenpairs(graph.view(), found, options.normalized, 10 * options.tolerance));
  }
}

/// The eigenvalue of a spider's modes that are 0 at its centre.
double of_one_leg(Id length) {
  return 4 * square(std::sin(std::numbers::pi / (2 * (2.0 * length + 1))));
}

TEST(HiddenEigenvalues, AreFoundUnderTheClusterOfASpidersLegs) {
  if (is_slow()) GTEST_SKIP() << "the graphs are large";
  expect_smallest(spider(20, 20, 0.9999), {.count = 2}, {0.005867840, of_one_leg(20)});
  expect_smallest(spider(300, 100, 0.999), {.count = 3},
                  {2.440426e-4, of_one_leg(100), of_one_leg(100)});
  expect_smallest(spider(10'001, 1, 0.9999), {}, {0.99990001});
}

TEST(HiddenEigenvalues, AreFoundInSymmetricGraphsWithOneLighterPart) {
  for (Key seed = 0; seed < Key(scaled(36, 1)); ++seed) {
    SCOPED_TRACE(seed);
    const Id length = std::array{1, 3, 10}[seed % 3];
    const FiedlerOptions options{.count = std::array{1, 2, 3, 7}[seed % 4],
                                 .normalized = seed % 5 == 4,
                                 .tolerance = std::array{1e-6, 1e-4, 1e-8}[seed / 12],
                                 .seed = seed};
    const double lighter = 1 - options.tolerance * std::array{100, 4, 20, 1000, 10}[seed % 5];
    // Above 512 nodes a factor means Lanczos in place of bisection, and LOBPCG starts in fp32.
    const TestGraph graph =
        shuffled(spider((seed % 7 < 3 ? 520 : 240) / length, length, lighter), seed);
    expect_smallest(graph, options,
                    fiedler(reference_context(), graph.view(), options).eigenvalues);
  }
}

/// Joining a new node to all the others adds 1 to every eigenvalue after the zero.
TestGraph with_virtual_nodes(TestGraph graph, int count) {
  for (int k = 0; k < count; ++k) {
    for (Id u = 0, hub = graph.nodes++; u < hub; ++u) graph.add(u, hub);
  }
  return graph;
}

TEST(HiddenEigenvalues, AreFoundWithoutAFactorBesideVirtualNodes) {
  const Context context = make_context(iterative_options());
  const Id n = is_slow() ? 1100 : 25'000;
  for (int hubs = 1; hubs <= (is_slow() ? 1 : 2); ++hubs) {
    const TestGraph graph = with_virtual_nodes(path(n), hubs);
    const Eigenpairs found = fiedler(context, graph.view(), {.count = 3, .tolerance = 1e-10});
    for (int k = 1; k <= 3; ++k) {
      EXPECT_TRUE(near(found.eigenvalues.at(k - 1),
                       hubs + 4 * square(std::sin(k * std::numbers::pi / (2 * n))), 1e-10));
    }
    EXPECT_LT(found.iterations, 60);
    EXPECT_TRUE(are_eigenpairs(graph.view(), found, false, 1e-9));
  }
}

TEST(HiddenEigenvalues, AreFoundByAFactorBesideAVirtualNodeOrVeryHeavyEdges) {
  const Context context({.device = Device::cpu});
  const Id n = scaled(25'000, 2000);
  const TestGraph graph = with_virtual_nodes(path(n), 1);
  const Eigenpairs found = fiedler(context, graph.view(), {.count = 3, .tolerance = 1e-10});
  for (int k = 1; k <= 3; ++k) {
    EXPECT_TRUE(near(found.eigenvalues.at(k - 1),
                     1 + 4 * square(std::sin(k * std::numbers::pi / (2 * n))), 1e-10));
  }
  EXPECT_TRUE(found.solver.fallback.starts_with("bisection"));
  EXPECT_TRUE(are_eigenpairs(graph.view(), found, false, 1e-9));

  // The leaves that hang from one node by edges of weight 1 share the eigenvalue 1.
  TestGraph heavy = star(20);
  for (const Id leaf : {1, 2}) heavy.add(leaf, heavy.nodes++, 1e12);
  EXPECT_TRUE(near(fiedler(context, heavy.view(), {.count = 13}).eigenvalues.at(12), 1, 1e-6));
}

}  // namespace
}  // namespace goku::test
