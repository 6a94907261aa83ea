#include "io/tables/pair_file.hpp"

#include <vector>

#include "tests/io/file_test.hpp"

namespace goku::io {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class ReadPairs : public FileTest {
 protected:
  PairFile read(std::string_view text, std::string_view graph = "7 50\n50 900\n") {
    return read_pairs(write("p.txt", text), read_graph(write("g", graph)));
  }
};

TEST_F(ReadPairs, KeepsOrderRepeatsAndLoopsInAnyDialect) {
  for (const char* text : {"900 7\n50 50\n900 7", "u;v\r\n900;7\r\n;\r\n50;50\r\n900;7\r\n",
                           "source,target,note\n900,7,x\n50,50,\n900,7,y\n",
                           "% note\n\"900\",7.0\n50, 50\n\n900,7,\n"}) {
    const PairFile pairs = read(text);
    EXPECT_THAT(pairs.sources, ElementsAre(2, 1, 2)) << text;
    EXPECT_THAT(pairs.targets, ElementsAre(0, 1, 0)) << text;
  }
}

TEST_F(ReadPairs, CountsAMatrixsNodesFrom1) {
  const char* graph = "%%MatrixMarket matrix coordinate pattern general\n3 3 0\n";
  EXPECT_THAT(read("3 1\n1 1\n", graph).sources, ElementsAre(2, 0));
  EXPECT_THAT(refusal([&] { read("1 4\n", graph); }),
              HasSubstr("no node 4; its ids run from 1 to 3"));
}

TEST_F(ReadPairs, RefusesWithTheLine) {
  const std::vector<BadFile> files = {{"7 50\n7 8\n", ":2: the graph has no node 8"},
                                      {"7 901\n", ":1: the graph has no node 901"},
                                      {"7 50 1\n", ":1: expected two node ids"},
                                      {"7 50\n7\n", ":2: expected 2 columns"},
                                      {"id,u,v\n7,50,900\n", ":2: expected two node ids"},
                                      {"7 -1\n", ":1: the node id \"-1\""},
                                      {"u v\n", ": has no pairs"}};
  for (const BadFile& file : files) {
    EXPECT_THAT(refusal([&] { read(file.first); }), HasSubstr("p.txt" + file.second));
  }
}

}  // namespace
}  // namespace goku::io
