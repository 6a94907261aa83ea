// `goku curvature`, and the methods that only the CPU has.

#include "tests/cli/tool_test.hpp"

namespace goku::cli {
namespace {

class CurvatureCommand : public CommandTest {
 protected:
  void write_barbell() { write("g.txt", clique(10, 14) + clique(15, 19) + "14 15\n"); }
};

TEST_F(CurvatureCommand, WritesEachKindInTheInputsIds) {
  write_barbell();
  for (const auto& [kind, bridge, inner] :
       {std::tuple("forman", -1.2, 1.25), {"forman-code", -0.8, 1.75}, {"ollivier", -1.2, 0.75}}) {
    const auto summary = goku_json(std::string("curvature g.txt -o c.txt --kind ") + kind);
    EXPECT_EQ(summary.at("kind"), kind);
    expect_fields(summary, {{"edges", 21}, {"curvature_min", bridge}, {"curvature_max", inner}});
    const Weights values = weights_in("c.txt");
    EXPECT_EQ(values.at({14, 15}), bridge);
    EXPECT_EQ(values.at({10, 11}), inner);
  }
}

TEST_F(CurvatureCommand, KeepsEdgesOfCurvatureZeroAndDropsSelfLoops) {
  write("g.txt", "0 1\n1 1\n1 2\n");
  goku_json("curvature g.txt -o c.csv");
  EXPECT_EQ(contents("c.csv"), "source,target,curvature\n0,1,0\n1,2,0\n");
}

TEST_F(CurvatureCommand, RefusesWeightsAndDevicesThatLackIt) {
  write("g.txt", "0 1 2\n1 2 1\n");
  expect_refusal("curvature g.txt -o out.txt", 1, "only for unweighted graphs");
  expect_refusal("curvature g.txt -o out.txt --kind ollivier --device cuda", 2, "it runs on cpu");
  for (const std::string method : {"sdrf", "borf", "delaunay"}) {
    expect_refusal("rewire g.txt -o out.txt --device cuda --method " + method, 2, "it runs on cpu");
  }
  goku_json("curvature g.txt -o out.txt --unweighted");
}

TEST_F(CurvatureCommand, PassesSdrfAndBorfTheirOptions) {
  write_barbell();
  const std::string rewire = "rewire g.txt -o out.txt --method ";
  expect_fields(goku_json(rewire + "sdrf --steps 2 --tau inf"), {{"added", 2}, {"removed", 0}});
  expect_fields(goku_json(rewire + "sdrf --steps 1 --tau 2 --remove-above 1"),
                {{"added", 1}, {"removed", 1}});
  expect_fields(goku_json(rewire + "borf --steps 1 --additions 1 --removals 4"),
                {{"added", 1}, {"removed", 4}});
}

TEST_F(CurvatureCommand, TriangulatesCoordinatesOrFeatures) {
  write("g.txt", "0 1\n1 2\n2 3\n3 4\n4 5\n");
  write("xy.txt", "0 0\n4 0\n5 3\n1 4\n2 2\n7 1\n");
  write("xy.mtx",
        "%%MatrixMarket matrix coordinate real general\n6 2 9\n"
        "2 1 4\n3 1 5\n3 2 3\n4 1 1\n4 2 4\n5 1 2\n5 2 2\n6 1 7\n6 2 1\n");
  const std::string rewire = "rewire g.txt -o out.txt --method delaunay ";
  write("x.txt", "0\n4\n5\n1\n2\n7\n");
  expect_refusal(rewire, 2, "needs --coordinates or --features");
  expect_refusal(rewire + "--coordinates x.txt", 1, "coordinates need 2 columns, not 1");
  expect_refusal(rewire + "--coordinates xy.txt --features xy.txt", 2, "not both");
  for (const std::string source :
       {"--coordinates xy.txt", "--coordinates xy.mtx", "--features xy.txt"}) {
    const Outcome outcome = goku(rewire + source);
    EXPECT_EQ(contents("out.txt"),
              "0 1 1\n1 2 1\n2 3 1\n3 4 1\n0 3 1\n0 4 1\n1 4 1\n1 5 1\n2 4 1\n2 5 1\n");
    EXPECT_EQ(outcome.err.find("PCA variant") != std::string::npos, source[2] == 'f');
  }
}

}  // namespace
}  // namespace goku::cli
