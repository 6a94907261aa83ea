#include "io/tables/matching.hpp"

#include <utility>

#include "tests/io/file_test.hpp"

namespace goku::io {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

using testing::IsEmpty;

// Nodes 2, 3 and 4 of five make a path.
constexpr const char* kMatrix =
    "%%MatrixMarket matrix coordinate pattern general\n5 5 2\n2 3\n3 4\n";

class MatchNodes : public FileTest {
 protected:
  std::pair<GraphFile, GraphFile> match(std::string_view first, std::string_view second) {
    std::pair graphs(read_graph(write("a", first)), read_graph(write("b", second)));
    match_nodes(graphs.first, "a", graphs.second, "b");
    EXPECT_EQ(graphs.first.nodes, graphs.second.nodes);
    EXPECT_EQ(graphs.first.ids, graphs.second.ids);
    return graphs;
  }
};

TEST_F(MatchNodes, JoinsTheIdsOfEdgeLists) {
  const auto [first, second] = match("30 10\n", "20 30\n40 30\n");
  EXPECT_THAT(first.ids, ElementsAre(10, 20, 30, 40));
  EXPECT_THAT(first.sources, ElementsAre(2));
  EXPECT_THAT(second.sources, ElementsAre(1, 3));
  EXPECT_THAT(first.warnings, ElementsAre(HasSubstr("a lacks 2")));
}

TEST_F(MatchNodes, RecognisesAListOfAMatrixsOwnNodesInEitherOrder) {
  const GraphFile list = match(kMatrix, "2 4\n3 4\n").second;
  EXPECT_THAT(list.sources, ElementsAre(1, 2));
  EXPECT_THAT(list.warnings, IsEmpty());
  EXPECT_THAT(match("2 4\n3 4\n", kMatrix).first.sources, ElementsAre(1, 2));
}

TEST_F(MatchNodes, ReadsAListThatLostNodesInTheFirstGraphsIds) {
  const GraphFile list = match(kMatrix, "3 4\n").second;
  EXPECT_THAT(list.sources, ElementsAre(2));
  EXPECT_THAT(list.warnings, ElementsAre(HasSubstr("count from 1")));
}

TEST_F(MatchNodes, CountsFrom0WhereTheListHasIt) {
  EXPECT_THAT(match(kMatrix, "3 0\n").second.sources, ElementsAre(3));
}

TEST_F(MatchNodes, RefusesWhereNoReadingOrTwoFit) {
  EXPECT_THAT(refusal([&] { match("3 4\n", kMatrix); }), HasSubstr("from 0 or from 1"));
  EXPECT_THAT(refusal([&] { match(kMatrix, "1 2\n2 3\n"); }), HasSubstr("from 0 or from 1"));
  EXPECT_THAT(refusal([&] { match(kMatrix, "1 6\n"); }), HasSubstr("ids from 1 to 6"));
}

}  // namespace
}  // namespace goku::io
