#include "cli/generate/generate.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>
#include <utility>

#include "goku/error.hpp"

namespace goku::generate {
namespace {

using EdgeSet = std::set<std::pair<std::int64_t, std::int64_t>>;

// Fails on a loop, a repeat or a node out of range.
EdgeSet edges_of(const GeneratedGraph& generated) {
  const GraphView graph = generated.view();
  EdgeSet edges;
  for (std::int64_t i = 0; i < graph.edges; ++i) {
    const std::int64_t u = graph.sources[i];
    const std::int64_t v = graph.targets[i];
    EXPECT_TRUE(0 <= u && u < v && v < graph.nodes && edges.emplace(u, v).second) << u << " " << v;
  }
  return edges;
}

TEST(Grid, JoinsNeighboursInRowsAndColumns) {
  EXPECT_EQ(edges_of(grid(2, 3)),
            (EdgeSet{{0, 1}, {1, 2}, {3, 4}, {4, 5}, {0, 3}, {1, 4}, {2, 5}}));
  EXPECT_EQ(edges_of(grid(3, 1)), (EdgeSet{{0, 1}, {1, 2}}));
  EXPECT_EQ(grid(1, 1).nodes, 1);
}

TEST(Rmat, FillsTheQuadrantsInGraph500sProportions) {
  const GeneratedGraph graph = rmat(20, 20000, 1);
  const EdgeSet edges = edges_of(graph);
  EXPECT_EQ(graph.nodes, 1 << 20);
  ASSERT_EQ(edges.size(), 20000U);
  const auto share = [&](auto in_quadrant) {
    return static_cast<double>(std::ranges::count_if(edges, in_quadrant)) / 20000;
  };
  EXPECT_NEAR(share([](auto edge) { return edge.second < 1 << 19; }), 0.57, 0.015);
  EXPECT_NEAR(share([](auto edge) { return edge.first >= 1 << 19; }), 0.05, 0.01);
}

TEST(BlockModel, HasTheBlocksAndTheMixingAskedFor) {
  const GeneratedGraph graph = block_model(100, 3, 600, 0.1, 0, 1);
  const EdgeSet edges = edges_of(graph);
  EXPECT_EQ(edges.size(), 600U);
  ASSERT_EQ(graph.labels.size(), 100U);
  for (int block = 0; block < 3; ++block) {
    EXPECT_EQ(std::ranges::count(graph.labels, block), block == 2 ? 34 : 33);
  }
  const auto crosses = [&](auto edge) {
    return graph.labels[edge.first] != graph.labels[edge.second];
  };
  EXPECT_EQ(std::ranges::count_if(edges, crosses), 60);
}

TEST(BlockModel, FeaturesAreSimilarWithinBlocksOnly) {
  constexpr std::int64_t kColumns = 4096;
  const GeneratedGraph graph = block_model(4, 2, 0, 0, kColumns, 1);
  const Features features = graph.view().features;
  ASSERT_EQ(features.columns, kColumns);
  const auto mean_product = [&](std::int64_t u, std::int64_t v) {
    double sum = 0;
    for (std::int64_t i = 0; i < kColumns; ++i) {
      sum += features.values[(u * kColumns) + i] * features.values[(v * kColumns) + i];
    }
    return sum / kColumns;
  };
  EXPECT_NEAR(mean_product(0, 0), 2, 0.15);
  EXPECT_NEAR(mean_product(0, 1), 1, 0.15);
  EXPECT_NEAR(mean_product(1, 2), 0, 0.15);
}

EdgeSet close_pairs(const std::vector<Point>& points, double radius) {
  EdgeSet pairs;
  for (std::int64_t u = 0; u < std::ssize(points); ++u) {
    for (std::int64_t v = u + 1; v < std::ssize(points); ++v) {
      const double distance = std::hypot(points[u].x - points[v].x, points[u].y - points[v].y);
      if (distance < radius * Point::kUnit) pairs.emplace(u, v);
    }
  }
  return pairs;
}

TEST(Geometric, JoinsThePairsThatBruteForceFinds) {
  for (const std::int64_t nodes : {2, 13, 700}) {
    const auto others = static_cast<double>(nodes - 1);
    for (const double degree : {0.0, 0.3, 1.0, others / 50, others / 4, others}) {
      const double radius = std::sqrt(degree / others / std::numbers::pi);
      EXPECT_EQ(edges_of(geometric(nodes, degree, 3)), close_pairs(random_points(nodes, 3), radius))
          << nodes << " nodes of degree " << degree;
    }
  }
  EXPECT_EQ(geometric(1, 0, 3).nodes, 1);
}

TEST(Geometric, HasTheDegreeAskedForAndNodesInRandomOrder) {
  constexpr std::int64_t kNodes = 40000;
  const GeneratedGraph graph = geometric(kNodes, 10, 1);
  const auto edges = static_cast<double>(graph.edges());
  EXPECT_NEAR(2 * edges / kNodes, 10, 0.15);
  double gaps = 0;
  for (std::int64_t i = 0; i < graph.edges(); ++i) gaps += graph.targets[i] - graph.sources[i];
  EXPECT_NEAR(gaps / edges / kNodes, 1.0 / 3, 0.01);
}

TEST(Generators, DependOnTheSeedAlone) {
  EXPECT_EQ(edges_of(rmat(8, 500, 7)), edges_of(rmat(8, 500, 7)));
  EXPECT_NE(edges_of(rmat(8, 500, 7)), edges_of(rmat(8, 500, 8)));
  EXPECT_EQ(edges_of(geometric(99, 5, 7)), edges_of(geometric(99, 5, 7)));
  EXPECT_NE(edges_of(geometric(99, 5, 7)), edges_of(geometric(99, 5, 8)));
  const GeneratedGraph blocks = block_model(50, 2, 99, 0.2, 3, 7);
  EXPECT_EQ(blocks.features, block_model(50, 2, 99, 0.2, 3, 7).features);
  EXPECT_EQ(edges_of(blocks), edges_of(block_model(50, 2, 99, 0.2, 0, 7)));
  EXPECT_NE(edges_of(blocks), edges_of(block_model(50, 2, 99, 0.2, 3, 8)));
}

TEST(Generators, RefuseImpossibleGraphs) {
  EXPECT_THROW(grid(0, 5), InputError);
  EXPECT_THROW(grid(100000, 100000), InputError);
  EXPECT_THROW(rmat(31, 1, 0), InputError);
  EXPECT_THROW(rmat(2, 7, 0), InputError);
  EXPECT_THROW(block_model(4, 5, 1, 0, 0, 0), InputError);
  EXPECT_THROW(block_model(4, 1, 2, 0.5, 0, 0), InputError);
  EXPECT_THROW(block_model(4, 2, 1, std::nan(""), 0, 0), InputError);
  EXPECT_THROW(geometric(0, 0, 0), InputError);
  EXPECT_THROW(geometric(5, -1, 0), InputError);
  EXPECT_THROW(geometric(5, 4.5, 0), InputError);
  EXPECT_THROW(geometric(5, std::nan(""), 0), InputError);
  EXPECT_THROW(geometric(kMaxCount, 10, 0), InputError);
  // Two blocks of two nodes hold only two edges.
  EXPECT_THROW(block_model(4, 2, 3, 0, 0, 0), InputError);
}

}  // namespace
}  // namespace goku::generate
