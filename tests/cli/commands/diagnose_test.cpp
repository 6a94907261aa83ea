#include "tests/cli/command_test.hpp"

namespace goku::cli {
namespace {

using DiagnoseCommand = CommandTest;
using nlohmann::json;
using testing::HasSubstr;

TEST_F(DiagnoseCommand, NamesTheCutInTheUsersIds) {
  write("names.txt", "a b\nb <c>\n<c> a\n<c> d\nd e\ne f\nf g\ng d\n");
  const json named = goku_json("diagnose names.txt --layers 2 --report r.html");
  EXPECT_EQ(named["cut_edges"], json::parse(R"([["<c>", "d"]])"));
  EXPECT_NEAR(named["conductance"], 1.0 / 7, 1e-12);
  EXPECT_EQ(named["worst_nodes"][2], "f");  // After a and b, which tie.
  EXPECT_THAT(contents("r.html"), HasSubstr("<title>cut: &lt;c&gt; – d<"));
  EXPECT_THAT(contents("r.html"), testing::Not(HasSubstr("<c>")));
  write("ids.txt", "10 20\n20 30\n30 10\n30 40\n40 50\n50 60\n60 70\n70 40\n");
  EXPECT_EQ(goku_json("diagnose ids.txt")["cut_edges"], json::parse("[[30, 40]]"));
  expect_refusal("diagnose ids.txt --layers 0", 2, "from 1 to 64");
}

TEST_F(DiagnoseCommand, DrawsALargeGraphByItsClusters) {
  goku_json("generate grid --rows 20 --columns 100 -o g.mtx");
  const json found = goku_json("diagnose g.mtx --report r.html");
  EXPECT_EQ(std::tuple(found["diameter"], found["cut_edges"].size()), std::tuple(118, 20U));
  for (const char* piece :
       {"The 2000 nodes of the largest component, in", "<title>cut: ", "<b>118</b>"}) {
    EXPECT_THAT(contents("r.html"), HasSubstr(piece));
  }
}

/// Paths of 4 and 6 nodes.
TEST_F(DiagnoseCommand, TakesACollectionAsTheOtherToolsDo) {
  std::filesystem::create_directory(path("in"));
  write("in/T_A.txt", "1, 2\n2, 3\n3, 4\n5, 6\n6, 7\n7, 8\n8, 9\n9, 10\n");
  write("in/T_graph_indicator.txt", "1\n1\n1\n1\n2\n2\n2\n2\n2\n2\n");
  const json found = goku_json("diagnose in --report r.html");
  EXPECT_EQ(found["diameter"], json::parse("[3, 5]"));
  EXPECT_EQ(found["worst_graphs"], json::parse("[2, 1]"));
  EXPECT_THAT(contents("r.html"), HasSubstr("<title>cut: 7 – 8<"));
  EXPECT_NEAR(goku_json("resistance in --total")["total_resistance"][1], 35, 1e-9);
  EXPECT_NEAR(goku_json("fiedler in")["eigenvalues"][1], 2 - std::sqrt(3), 1e-9);
  expect_refusal("resistance in -o in/T_A.txt", 1, "T_A.txt");
}

}  // namespace
}  // namespace goku::cli
