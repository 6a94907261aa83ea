// How well the row sums use memory and threads, as measured by the executor's counts of memory
// sectors and of the most instructions that one warp runs.

#include <gtest/gtest.h>

#include <array>
#include <numeric>

#include "cli/generate/generate.hpp"
#include "graph/components.hpp"
#include "linalg/laplacian.hpp"
#include "tests/ptx/memory.hpp"

namespace goku::cuda {
namespace {

std::int64_t& sectors_of(const void* array) {
  return ptx::find_region(reinterpret_cast<ptx::Address>(array)).sectors;
}

Edges upload_graph(Backend& backend, const generate::GeneratedGraph& graph) {
  const Edges listed{graph.nodes, upload(backend, graph.sources.data(), graph.edges()),
                     upload(backend, graph.targets.data(), graph.edges()),
                     filled(backend, graph.edges(), 1.0)};
  return contract(backend, listed, sequence(backend, graph.nodes), graph.nodes);
}

/// How many sectors of the neighbours and weights a product with W columns touches, divided by the
/// number of sectors in those two arrays.
template <class T, int W>
double sectors_over_fewest(Backend& backend, const Edges& edges) {
  const auto matrix = make_laplacian(backend, edges, true).as<T>();
  const Panel<T, W> x{filled<T>(backend, edges.nodes * W, 1)};
  const auto y = allocate_panel<T, W>(backend, edges.nodes);
  sectors_of(matrix.neighbour.data()) = sectors_of(matrix.weight.data()) = 0;
  multiply(backend, matrix, x, [=] GOKU_DEVICE(Index u, int c, T flow) { y(u, c) = flow; });
  return double(sectors_of(matrix.neighbour.data()) + sectors_of(matrix.weight.data())) /
         (double(matrix.rows.entries) * (sizeof(Id) + sizeof(T)) / 32);
}

Index longest_path_of_a_component_sum(Backend& backend, Index nodes) {
  const auto offsets = upload(backend, std::array<Index, 3>{0, 1, nodes}.data(), 3);
  const Components two{{}, sequence(backend, nodes), make_rows(backend, offsets)};
  ptx::counts() = {};
  const auto sums = sum_by_component<1>(backend, two, [] GOKU_DEVICE(Id u, int) { return u; });
  EXPECT_EQ(fetch(backend, sums.cells, 1), double(nodes) * double(nodes - 1) / 2);
  return ptx::counts().longest_path;
}

/// The most instructions that one warp runs to sum two runs of `leaves` parallel edges. Such runs
/// arise where two hubs share their leaves, and the leaves are merged.
Index longest_path_of_parallel_edges(Backend& backend, Index leaves) {
  const auto starts = upload(backend, std::array<Index, 3>{0, leaves, 2 * leaves}.data(), 3);
  const auto totals = allocate<double>(backend, 2);
  ptx::counts() = {};
  sum_runs(
      backend, 2, [=] GOKU_DEVICE(Index run) { return starts[run]; },
      [] GOKU_DEVICE(Index i) { return double(i); },
      [=] GOKU_DEVICE(Index run, double total) { totals[run] = total; });
  EXPECT_EQ(fetch(backend, totals, 0), double(leaves) * double(leaves - 1) / 2);
  return ptx::counts().longest_path;
}

TEST(Access, ANarrowProductReadsItsArcsInWholeSectors) {
  Backend backend({});
  for (const auto& graph : {generate::rmat(12, 40'000, 1), generate::grid(50, 50)}) {
    const Edges edges = upload_graph(backend, graph);
    for (const double ratio : {sectors_over_fewest<float, 1>(backend, edges),
                               sectors_over_fewest<float, 4>(backend, edges),
                               sectors_over_fewest<double, 1>(backend, edges)}) {
      EXPECT_GE(ratio, 1);
      EXPECT_LE(ratio, 1.3);
    }
  }
}

// One thread that added up the 1,172 segments would take over 3,000 instructions.
TEST(Access, NoWarpIsLeftAloneWithAGiantComponent) {
  Backend backend({});
  EXPECT_LE(longest_path_of_a_component_sum(backend, 300'000), 500);
}

TEST(Access, AWarpSharesALongRunOfParallelEdges) {
  Backend backend({});
  EXPECT_LE(longest_path_of_parallel_edges(backend, 50'000), 50'000);
}

// 40 MB need three copies, each of which fills at most half of the pinned memory.
TEST(Access, ALongArrayReachesTheHostWholeInSeveralParts) {
  Backend backend({});
  std::vector<Key> values(5'000'001);
  std::iota(values.begin(), values.end(), 7);
  const auto on_device = upload(backend, values.data(), std::ssize(values));
  ptx::counts() = {};
  EXPECT_TRUE(download(backend, on_device) == values);
  EXPECT_EQ(ptx::counts().copies_to_host, 3);
}

}  // namespace
}  // namespace goku::cuda
