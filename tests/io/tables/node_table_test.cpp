#include <vector>

#include "goku/io.hpp"
#include "tests/io/file_test.hpp"

namespace goku::io {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class NodeTables : public FileTest {
 protected:
  static constexpr const char* kNumbered = "0 1\n1 2\n";
  static constexpr const char* kNamed = "ann bob\nbob cy\n";

  std::vector<double> features(std::string_view text, std::string_view graph = kNumbered) {
    graph_ = read_graph(write("g", graph));
    return std::get<std::vector<double>>(read_features(write("f.csv", text), graph_).values);
  }
  std::vector<std::int32_t> labels(std::string_view text, std::string_view graph = kNumbered) {
    graph_ = read_graph(write("g", graph));
    return read_labels(write("l.csv", text), graph_);
  }

  GraphFile graph_;
};

TEST_F(NodeTables, FeaturesComeWithOrWithoutIds) {
  const auto expected = ElementsAre(0.5, 1, 7, 2, 8, 3);
  for (const char* text : {"0.5,1\n7,2\n8,3\n", "x;y\n0,5;1\n7;2\n8;3\n",
                           "ID,x,y\n2,8,3\n0,0.5,1\n1,7,2\n", ",0,1\n0,0.5,1\n1,7,2\n2,8,3\n",
                           "x,node_id,y\n7,1,2\n0.5,0,1\n8,2,3\n", "2 8 3\n0 0.5 1\n1 7 2\n"}) {
    EXPECT_THAT(features(text), expected) << text;
  }
  EXPECT_THAT(graph_.warnings, ElementsAre(HasSubstr("holds the graph's ids")));
  EXPECT_THAT(features("cy,8,3\nann,0.5,1\nbob,7,2\n", kNamed), expected);
  EXPECT_THAT(features("id,x,y\n2,8,3\n0,0.5,1\n1,7,2\n",
                       "%%MatrixMarket matrix coordinate real general\n3 3 0\n"),
              expected);
  EXPECT_THAT(graph_.warnings, ElementsAre(HasSubstr("count from 0")));
}

TEST_F(NodeTables, IdsOnNoEdgeBecomeIsolatedNodes) {
  EXPECT_THAT(features("id,x\ncy,4\nal,1\nann,2\nbob,3\n", kNamed), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(graph_.sources, ElementsAre(1, 2));
  EXPECT_THAT(graph_.warnings, ElementsAre(HasSubstr("isolated nodes: 1 of them")));
}

TEST_F(NodeTables, RefusesBadFeatures) {
  const std::vector<BadFile> files = {
      {"1,2\n", ": has 1 rows, but the graph has 3 nodes"},
      {"id,x\n0,1\n2,1\n", ": has 2 rows, but none for the graph's node \"1\""},
      {"id,x\n0,1\n1,1\n1,1\n2,1\n", ":4: the node \"1\" already has a row, on line 3"},
      {"5,2\n5,nan\n5,1\n", ":2: the feature \"nan\" is not finite"},
      {"5,2\n5,\n5,1\n", ":2: expected 2 columns"},
      {"0,1\n5,2\n5,2\n5,1\n", ":1: it is ambiguous"}};
  for (const BadFile& file : files) {
    EXPECT_THAT(refusal([&] { features(file.first); }), HasSubstr("f.csv" + file.second));
  }
}

TEST_F(NodeTables, LabelsComeWithOrWithoutIds) {
  for (const char* text :
       {"id,label\n2,dog\n0,cat\n1,cat\n", "2 dog\n0 cat\n1 cat\n", "sep=,\ncat\ncat\ndog\n",
        "label,note\ncat,x\ncat,y\ndog,z\n", "age,Class,id\n4,b,2\n5,a,1\n6,a,0\n",
        "The classes of 2024\ny\n4\n4\n5\n",
        "%%MatrixMarket matrix array integer general\n3 1\n4\n4\n5\n",
        "%%MatrixMarket matrix coordinate real general\n3 1 1\n3 1 2\n"}) {
    EXPECT_THAT(labels(text), ElementsAre(0, 0, 1)) << text;
  }
  for (const char* text : {"name,kind\ncy,dog\nann,cat\nbob,cat\n", "cy 1\nann 2\nbob 2\n"}) {
    EXPECT_THAT(labels(text, kNamed), ElementsAre(0, 0, 1)) << text;
  }
  EXPECT_THAT(labels("cat\nCat\ncat\n"), ElementsAre(0, 1, 0));
  EXPECT_THAT(graph_.warnings, ElementsAre(HasSubstr("letter case")));
}

TEST_F(NodeTables, WarnsOfAWordAmongNumberedClasses) {
  for (const char* text : {"1\nabout 1\n1\n", "id,label\n0,1\n1,inf\n2,1\n"}) {
    EXPECT_THAT(labels(text), ElementsAre(0, 1, 0)) << text;
    EXPECT_THAT(graph_.warnings, ElementsAre(HasSubstr("most labels are numbers"))) << text;
  }
}

TEST_F(NodeTables, MatchNamesInAnyUnicodeForm) {
  EXPECT_EQ(refusal([&] { features("id,x\nann,1\nZoe\u0308,2\n", "ann Zo\u00EB\n"); }),
            "(accepted)");
}

}  // namespace
}  // namespace goku::io
