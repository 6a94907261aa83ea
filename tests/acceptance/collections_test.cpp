#include "goku/goku.hpp"
#include "io/formats/collection.hpp"
#include "reference/batch.hpp"
#include "reference/dense.hpp"
#include "tests/support/compare.hpp"
#include "tests/support/data.hpp"
#include "tests/support/platform.hpp"

namespace goku::test {
namespace {

struct MemberMeasures {
  Index edges;
  reference::Components components;
  double resistance;
};

std::vector<MemberMeasures> measure_each(const BatchView& batch) {
  std::vector<MemberMeasures> all;
  reference::rewire_each(batch, [&](const GraphView& view) {
    const reference::Network graph = reference::read(view);
    all.push_back({std::ssize(graph.edges), reference::find_components(graph),
                   reference::total_resistance(graph)});
    return Rewired{};
  });
  return all;
}

TEST(Collections, KeepThePromisesGraphByGraph) {
  GOKU_REQUIRE_DATA();
  for (const auto& [name, share] :
       {std::pair("MUTAG", 0.9), {"ENZYMES", 0.9}, {"PROTEINS", 0.8}, {"IMDB-BINARY", 0.5}}) {
    SCOPED_TRACE(name);
    const io::Collection input = io::read_collection(data_folder() / "collections" / name, false);
    const io::FeatureFile features = io::default_features(input);
    BatchView batch{input.graph.view(), input.count(), input.offsets.data()};
    if (features.columns > 0) batch.graph.features = features.view();
    const RewiredBatch result = rewire(make_context(), batch);
    const auto before = measure_each(batch);
    const auto after = measure_each({result.graph.view(), batch.graphs, batch.node_offsets});
    Index improved = 0;
    for (Index i = 0; i < batch.graphs; ++i) {
      EXPECT_EQ(after[i].edges, before[i].edges) << i;
      EXPECT_EQ(after[i].components, before[i].components) << i;
      EXPECT_LE(after[i].resistance, before[i].resistance) << i;
      improved += Index(after[i].resistance < before[i].resistance);
    }
    EXPECT_EQ(result.report.graphs_improved, improved);
    EXPECT_GE(double(improved), share * double(batch.graphs));
  }
}

}  // namespace
}  // namespace goku::test
