// How a GPU's work grows with the graph, by the executor's counts at two sizes.

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>

#include "goku/goku.hpp"
#include "tests/ptx/machine.hpp"
#include "tests/support/batches.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/device.hpp"
#include "tests/support/graphs.hpp"
#include "tests/support/platform.hpp"
#include "tests/support/tools.hpp"

namespace goku::test {
namespace {

using Call = std::function<void(const Context&, const TestGraph&)>;

class Growth : public testing::Test {
 protected:
  void SetUp() override {
    if (context_options().product != SparseProduct::fused) GTEST_SKIP() << "one run is enough";
    ptx::settings().checks = false;
  }
  ~Growth() override { ptx::settings() = usual_; }

  /// The exponent p with which the memory sectors that `call` touches grow as edges^p, measured on
  /// two grids of which one is four times the other. Without `direct`, even such small graphs take
  /// the algorithms of large graphs.
  static double exponent(const Call& call, Id smaller_side = 18) {
    const auto sectors = [&](Id side) {
      const Context context({.device = Device::cuda, .direct = false});
      ptx::counts() = {};
      call(context, with_features(grid(side, side), 4, 1));
      return double(ptx::counts().sectors);
    };
    return std::log(sectors(2 * smaller_side) / sectors(smaller_side)) / std::log(4);
  }

  /// Iterations and levels add a little to linear work. Quadratic work has an exponent near 2.
  static constexpr double kMostLinear = 1.5;

 private:
  ptx::Settings usual_ = ptx::settings();
};

TEST_F(Growth, OfEveryToolIsAboutLinear) {
  const std::vector<Id> ends = {0, 1, 2, 300, 200, 100};
  const PairsView pairs{3, ends.data(), ends.data() + 3};
  using C = const Context&;
  using G = const TestGraph&;
  const std::pair<const char*, Call> calls[] = {
      {"laplacian", [](C c, G g) { laplacian(c, g.view()); }},
      {"solve",
       [](C c, G g) {
         std::ignore = LaplacianSolver(c, g.view()).solve(balanced_columns(g.view(), 1, 1).view());
       }},
      {"fiedler", [](C c, G g) { fiedler(c, g.view()); }},
      {"16 pairs", [](C c, G g) { fiedler(c, g.view(), {.count = 16, .tolerance = 1e-3}); }},
      {"mass",
       [](C c, G g) {
         const auto mass = random_values(g.nodes, 1, 2, 1);
         fiedler(c, g.view(), {.count = 2, .mass = mass.data(), .zeros = true});
       }},
      {"boundary",
       [&](C c, G g) {
         const std::vector<double> ground(g.nodes, 0.01);
         std::ignore = LaplacianSolver(c, g.view(), {ground.data(), ends.data(), 3})
                           .solve({g.nodes, 1, ground.data()});
       }},
      {"set_weights",
       [](C c, G g) {
         LaplacianSolver(c, g.view()).set_weights(random_values(g.edges(), 1, 2, 1));
       }},
      {"encoding", [](C c, G g) { laplacian_encoding(c, TestBatch({g}).view(), 2); }},
      {"walks", [](C c, G g) { random_walk_encoding(c, TestBatch({g}).view(), {6}); }},
      {"batch's pairs", [](C c, G g) { fiedler(c, TestBatch({g, g}).view()); }},
      {"batch's totals", [](C c, G g) { total_resistance(c, TestBatch({g, g}).view(), {0.2}); }},
      {"batch's rewiring", [](C c, G g) { rewire(c, TestBatch({g, g}).view()); }},
      {"recommend",
       [](C c, G g) {
         const auto targets = random_values(g.nodes, 0, 1, 1);
         recommend(c, g.view(), {.targets = targets.data()},
                   {Network::both, 1, {"mlp", "virtual-node"}});
       }},
      {"diagnose",
       [](C c, G g) {
         const auto sources = to_device(g.sources);
         const auto targets = to_device(g.targets);
         diagnose(c, DeviceGraphView{g.nodes, g.edges(), sources.data(), targets.data()});
       }},
      {"resistances", [](C c, G g) { effective_resistance(c, g.view(), {0.2}); }},
      {"pairs", [&](C c, G g) { pair_resistances(c, g.view(), pairs); }},
      {"sketch", [](C c, G g) { ResistanceSketch(c, g.view(), {0.4}); }},
      {"total", [](C c, G g) { total_resistance(c, g.view(), {0.2}); }},
      {"curvature", [](C c, G g) { curvature(c, g.view(), {}); }},
      {"sparsify", [](C c, G g) { sparsify(c, g.view(), {.edges = 3 * g.edges() / 4}); }},
      {"likelihood", [](C c, G g) { likelihood(c, g.view(), g.view()); }}};
  for (const auto& [label, call] : calls) EXPECT_LT(exponent(call), kMostLinear) << label;
}

// A GPU has a way of its own to count an edge's triangles and squares.
TEST_F(Growth, OfCurvatureIsAboutLinearAtAHub) {
  for (const CurvatureKind kind : {CurvatureKind::forman, CurvatureKind::forman_code}) {
    const double found = exponent([&](const Context& context, const TestGraph& mesh) {
      TestGraph graph = star(mesh.nodes);
      for (Index e = 0; e < mesh.edges(); ++e) graph.add(mesh.sources[e] + 1, mesh.targets[e] + 1);
      curvature(context, graph.view(), {.kind = kind});
    });
    EXPECT_LT(found, kMostLinear) << name(kind);
  }
}

// Up to 3,000 nodes, either device takes cubic time for the whole spectra.
TEST_F(Growth, OfALargeComparisonIsAboutLinear) {
  if (is_slow()) GTEST_SKIP() << "it takes up to a minute, and so needs GOKU_TEST_FULL_SIZE";
  const auto with_itself = [](const Context& context, const TestGraph& graph) {
    compare(context, graph.view(), graph.view());
  };
  EXPECT_LT(exponent(with_itself, 55), kMostLinear);
}

// A method that is not about linear must be quadratic on the CPU too, or be kept from a GPU by
// `auto`, which Machine.AutoKeepsOnTheCpuWhatAGpuWouldNeedMoreWorkFor checks.
TEST_F(Growth, OfEveryMethodIsAboutLinearButForThoseNamed) {
  for (MethodOptions method : all_methods()) {
    if (!runs_on(method, Device::cuda)) continue;
    std::visit(
        [](auto& options) {
          if constexpr (requires { options.steps; }) options.steps = 1;
          if constexpr (requires { options.exact; }) options.exact = false;
          options.verify = false;
        },
        method);
    // The result of `complete` is quadratic. So is the neighbour search of goku-features among so
    // few points, on either device.
    if (name(method) == "complete" || name(method) == "goku-features") continue;
    const double found = exponent([&](const Context& context, const TestGraph& graph) {
      rewire(context, graph.view(), method);
    });
    EXPECT_EQ(found > kMostLinear, name(method) == "laser") << name(method) << ": " << found;
  }
}

TEST_F(Growth, ExactResistancesOfALargeMeshTakeTheHostsFactor) {
  const Id side = is_slow() ? 91 : 300;
  const TestGraph mesh = grid(side, side);
  const Context context({.device = Device::cuda});
  const Resistances found = effective_resistance(context, mesh.view(), {0});
  EXPECT_EQ(found.solver.iterations, 0);
  EXPECT_EQ(found.solver.path, SolverPath::factor);
  EXPECT_TRUE(found.solver.fallback.starts_with("a factor on the host"));
  // Foster's theorem.
  EXPECT_TRUE(near(std::reduce(found.values.begin(), found.values.end()), mesh.nodes - 1.0, 1e-9));

  // Each eigenvalue of a grid is the sum of two eigenvalues of a path.
  const Id small = 40;
  double trace = 0;
  for (Id k = 1; k < small * small; ++k) {
    const Id row = k / small;
    trace += 1 / (4 - 2 * std::cos(std::numbers::pi * row / small) -
                  2 * std::cos(std::numbers::pi * (k % small) / small));
  }
  const TotalResistance total = total_resistance(context, grid(small, small).view(), {0});
  EXPECT_TRUE(near(total.value, small * small * trace, 1e-9));
  EXPECT_EQ(total.solver.iterations, 0);
  const TotalResistances totals =
      total_resistance(context, TestBatch({grid(small, small), path(2)}).view(), {0});
  EXPECT_TRUE(near(totals.values, {total.value, 1.0}, 1e-9));
  EXPECT_EQ(totals.solver.iterations, 0);
}

TEST_F(Growth, ManySmallBlocksAreInvertedTogetherOnTheGpu) {
  const auto run = [](int count) {
    const TestGraph graph = shuffled(side_by_side(std::vector(count, clique(6))), 1);
    ptx::counts() = {};
    const Resistances found =
        effective_resistance(Context({.device = Device::cuda}), graph.view(), {0});
    EXPECT_TRUE(near(found.values, std::vector(graph.edges(), 1.0 / 3), 1e-12));
    EXPECT_EQ(found.solver.fallback, "");
    // Only the biconnected block that is taken as the largest is inverted by cuSOLVER.
    EXPECT_EQ(ptx::counts().library_calls, 2);
    return ptx::counts().kernels;
  };
  // CUB's sorts take a few more launches for longer keys and more of them.
  EXPECT_LE(run(720), run(180) + 40);
}

}  // namespace
}  // namespace goku::test
