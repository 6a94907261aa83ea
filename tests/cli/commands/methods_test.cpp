#include "tests/cli/tool_test.hpp"

namespace goku::cli {
namespace {

using MethodsCommand = CommandTest;

TEST_F(MethodsCommand, WritesNewEdgesLastInTheirOrderAndTheirTypes) {
  std::ofstream(path("path.txt")) << "a b\nb c\nc d\nd e\ne f\nf g\ng h\n";
  const auto summary =
      goku_json("rewire path.txt -o out.txt --method gtr --steps 2 --types types.csv");
  EXPECT_EQ(summary["method"], "gtr");
  EXPECT_NEAR(summary["total_resistance_before"], 84, 1e-9);
  EXPECT_TRUE(contents("out.txt").ends_with("g h 1\na h 1\na e 1\n")) << contents("out.txt");
  EXPECT_TRUE(contents("types.csv").ends_with("g,h,0\na,h,1\na,e,1\n")) << contents("types.csv");
}

TEST_F(MethodsCommand, LetsFeaturesLeadAndReportsTheCost) {
  goku_json("generate blocks --nodes 200 --mixing 0.8 -o g.mtx --features x.npy");
  const std::string start = "rewire g.mtx -o out.mtx --method goku-features";
  expect_refusal(start, 2, "needs --features");
  expect_refusal(start + " --features x.npy --pull 2", 2, "a number from 0 to 1");
  const auto summary = goku_json(start + " --features x.npy --pull 0.9");
  EXPECT_EQ(summary["edges_after"], 800);
  EXPECT_GT(summary["added"], 500);
  EXPECT_EQ(summary["search_recall"], 1);
  EXPECT_NEAR(summary["spectral_error"],
              goku_json("compare g.mtx out.mtx --device reference")["spectral_error"], 1e-9);
}

TEST_F(MethodsCommand, NamesNewNodesApartFromTheUsers) {
  const std::string start = "rewire in.txt -o out.txt --method hierarchy ";
  write("in.txt", "cluster1 _cluster\n");
  EXPECT_EQ(goku_json(start + "--parents p.txt")["added_nodes"], 1);
  EXPECT_EQ(contents("out.txt"),
            "_cluster cluster1 1\n_cluster __cluster1 1\ncluster1 __cluster1 1\n");
  EXPECT_EQ(contents("p.txt"),
            "_cluster __cluster1 0\ncluster1 __cluster1 0\n__cluster1 __cluster1 1\n");
  write("in.txt", "70 3\n");
  EXPECT_EQ(goku_json(start)["nodes"], 3);
  EXPECT_EQ(contents("out.txt"), "3 70 1\n3 71 1\n70 71 1\n");
  expect_refusal("rewire in.txt -o in.txt --method hierarchy", 1, "in.txt");
  write("in.txt", "18446744073709551615 3\n");
  expect_refusal(start, 1, "--names");
  expect_refusal(start + "--report r.html", 2, "hierarchy adds nodes");
  expect_refusal("rewire in.txt -o out.txt --parents p.txt", 2, "a method that adds nodes");
}

TEST_F(MethodsCommand, KeepsTheEdgesThatAFileProtects) {
  write("in.txt", "a b\nb c\nc a\nc d\nd e\ne c\n");
  const std::string start = "rewire in.txt -o out.txt --protected keep.csv --method ";
  write("keep.csv", "source,target\nb,a\nb,c\na,c\nd,e\n");
  EXPECT_EQ(goku_json(start + "borf --additions 0")["removed"], 2);
  EXPECT_EQ(contents("out.txt"), "a b 1\na c 1\nb c 1\nd e 1\n");
  expect_refusal("rewire in.txt -o out.txt --protected in.txt", 1, "only add edges");
  write("keep.csv", "a,e\n");
  expect_refusal(start + "swap", 1, R"(no edge between "a" and "e")");
}

TEST_F(MethodsCommand, RefusesWhatAMethodLacks) {
  std::ofstream(path("weighted.txt")) << "1 2 5\n2 3 1\n3 4 1\n";
  const std::string start = "rewire weighted.txt -o out.txt --method ";
  expect_refusal(start + "fosr --alpha 3", 2, "fosr takes no --alpha");
  expect_refusal(start + "goku --steps 3", 2, "goku takes no --steps");
  expect_refusal(start + "gtr --exact --no-exact", 2, "do not go together");
  expect_refusal(start + "laser --device reference", 2, "does not run on --device reference");
  expect_refusal(start + "gtr", 1, "only for unweighted graphs");
  EXPECT_EQ(goku_json(start + "complete --unweighted")["edges_after"], 6);
}

}  // namespace
}  // namespace goku::cli
