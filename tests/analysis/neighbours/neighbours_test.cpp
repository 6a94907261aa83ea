#include "analysis/neighbours/neighbours.hpp"

#include <algorithm>
#include <functional>

#include "reference/pull.hpp"
#include "tests/support/backend_test.hpp"

namespace goku::GOKU_BACKEND {
namespace {

/// Columns of every kind: often 0, seldom 0, unused, and far from 0 for their spread.
TestGraph with_mixed_features(const TestGraph& bare, Index columns) {
  TestGraph graph = with_features(bare, columns, 2);
  for (Index cell = 0; cell < std::ssize(graph.features); ++cell) {
    float& value = graph.features[cell];
    const Index j = cell % columns;
    if (j == 3 || (j % 3 == 1 && value < 0.7) || (j % 3 == 2 && value < -0.4)) value = 0;
    if (j == 6) value += 1e4F;
  }
  return graph;
}

class NeighbourSearch : public BackendTest {
 protected:
  Features put_sparse(const TestGraph& graph, Index stride) {
    std::vector<float> values;
    std::vector<Index> offsets{0};
    std::vector<Index> indices;
    for (Index cell = 0; cell < std::ssize(graph.features); ++cell) {
      if (graph.features[cell] != 0 || cell % 7 == 0) {
        values.push_back(graph.features[cell]);
        indices.push_back(cell % graph.feature_columns * stride);
      }
      if ((cell + 1) % graph.feature_columns == 0) offsets.push_back(std::ssize(values));
    }
    return {graph.feature_columns * stride, hold(values), hold(offsets), hold(indices)};
  }

  /// The share of the true neighbours of every `step`-th node that the lists hold, by the
  /// reference. Every listed cosine must be right too.
  double true_recall(const TestGraph& graph, const Neighbours& lists, Id step = 1) {
    const reference::CentredCosines cosine(reference::read_features(graph.view()));
    const auto keys = get(lists.keys);
    double found = 0;
    double wanted = 0;
    for (const auto& nodes : reference::find_components(network_of(graph))) {
      for (const Id u : nodes) {
        if (u % step != 0) continue;
        std::vector<double> all;
        for (const Id v : nodes) {
          if (v != u) all.push_back(cosine(u, v));
        }
        const Index count = std::min<Index>(lists.width, std::ssize(all));
        std::ranges::partial_sort(all, all.begin() + count, std::greater{});
        wanted += double(count);
        for (Index i = 0; i < lists.width; ++i) {
          const Key key = keys[Index{u} * lists.width + i];
          if (key == 0) continue;
          const Id v = lists.code.node(u, key);
          EXPECT_TRUE(v != u && i < count && std::ranges::binary_search(nodes, v));
          EXPECT_NEAR(from_grade(NeighbourCode::grade(key)), cosine(u, v), 1e-5);
          found += double(cosine(u, v) >= all[count - 1] - 1e-5);
        }
      }
    }
    return found / wanted;
  }
};

TEST_F(NeighbourSearch, IsExactAndTheSameForDenseAndSparseFeatures) {
  for (const Index columns : {1, 9, 70}) {
    const TestGraph graph = with_mixed_features(
        side_by_side({path(scaled(300, 30)), path(1), path(3), path(17)}), columns);
    const Components components = find_components(backend, put(network_of(graph)));
    const auto lists_of = [&](const Features& features) {
      return find_neighbours(backend, make_points(backend, features, graph.nodes), components, 5,
                             1);
    };
    const Neighbours lists = lists_of(put(graph).features);
    EXPECT_EQ(true_recall(graph, lists), 1) << columns;
    EXPECT_EQ(get(lists_of(put_sparse(graph, 30'000'000)).keys), get(lists.keys)) << columns;
  }
}

TEST_F(NeighbourSearch, MakesNoHubOfEqualRows) {
  TestGraph graph = with_features(path(65), 2, 1);
  std::ranges::fill(graph.features, 0.1F);
  const Neighbours lists =
      find_neighbours(backend, make_points(backend, put(graph).features, graph.nodes),
                      find_components(backend, put(network_of(graph))), 5, 1);
  std::vector<int> listed(graph.nodes);
  for (Index i = 0; const Key key : get(lists.keys)) {
    EXPECT_EQ(from_grade(NeighbourCode::grade(key)), 0);
    ++listed.at(lists.code.node(i++ / 5, key));
  }
  EXPECT_LE(std::ranges::max(listed), 15);
}

TEST_F(NeighbourSearch, DescendsToTheNeighboursAndMeasuresItsRecall) {
  const TestGraph graph =
      with_mixed_features(side_by_side({path(scaled(490, 60)), path(1), path(4)}), 14);
  const Points points = make_points(backend, put(graph).features, graph.nodes);
  const Components components = find_components(backend, put(network_of(graph)));
  for (const int width : {2, 12}) {
    const Neighbours wide{NeighbourCode(3), width,
                          put(std::vector<Key>(Index{graph.nodes} * width))};
    descend(backend, points, components, wide, 3);
    const Neighbours lists = resize(backend, wide, std::min(width, 5));
    const double recall = true_recall(graph, lists);
    EXPECT_TRUE(width == 2 ? recall < 0.9 : recall > 0.97) << recall;
    EXPECT_NEAR(measure_recall(backend, points, components, lists, 3), recall, 0.002);
  }
}

TEST_F(NeighbourSearch, FindsNineInTenWhereItDoesNotCompareAllPairs) {
  if (is_slow()) GTEST_SKIP() << "it needs over 65,536 nodes";
  const TestGraph graph = with_features(path(66'000), 12, 5);
  const Neighbours lists =
      find_neighbours(backend, make_points(backend, put(graph).features, graph.nodes),
                      find_components(backend, put(network_of(graph))), 5, 1);
  const double recall = true_recall(graph, lists, 200);
  EXPECT_GE(recall, 0.9);
  EXPECT_LT(lists.recall, 1);
  EXPECT_NEAR(lists.recall, recall, 0.03);
}

}  // namespace
}  // namespace goku::GOKU_BACKEND
