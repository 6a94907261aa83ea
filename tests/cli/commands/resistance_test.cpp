#include "tests/cli/tool_test.hpp"

namespace goku::cli {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class ResistanceCommand : public ToolTest {};
INSTANTIATE_TEST_SUITE_P(On, ResistanceCommand, each_device(), device_name);

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pair;

TEST_P(ResistanceCommand, GivesEveryEdgeOfPetersenThreeFifths) {
  write("g.txt", "0 1\n1 2\n2 3\n3 4\n4 0\n0 5\n1 6\n2 7\n3 8\n4 9\n5 7\n7 9\n9 6\n6 8\n8 5\n");
  const json summary = run("resistance g.txt -o r.mtx --exact");
  EXPECT_THAT(
      weights_in("r.mtx"),
      testing::AllOf(testing::SizeIs(15), testing::Each(Pair(testing::_, DoubleNear(0.6, 1e-9)))));
  EXPECT_EQ(summary.at("exact"), true);
  expect_fields(summary, {{"estimated_error", 0}, {"projections", 0}, {"edges", 15}});
}

TEST_P(ResistanceCommand, WritesTheInputsIdsAndNoSelfLoops) {
  write("g.txt", "900 50 4\n50 50 9\n7 50 2\n");
  run("resistance g.txt -o r.txt");
  EXPECT_EQ(contents("r.txt"), "7 50 0.5\n50 900 0.25\n");
}

TEST_P(ResistanceCommand, MeetsTheErrorThatItReports) {
  // Foster: the resistances of a connected, unweighted graph sum to n − 1.
  goku_json("generate grid --rows 25 --columns 25 -o g.txt");
  const json summary = run("resistance g.txt -o r.txt --error 0.3 --no-direct");
  double sum = 0;
  for (const auto& [edge, resistance] : weights_in("r.txt")) sum += resistance;
  EXPECT_NEAR(sum, 624, 0.05 * 624);
  EXPECT_LE(summary.at("estimated_error").get<double>(), 0.3);
  EXPECT_EQ(summary.at("exact"), GetParam() == "reference");
  EXPECT_EQ(summary.at("projections") == 0, GetParam() == "reference");
}

TEST_P(ResistanceCommand, AnswersPairsInTheirOwnOrder) {
  write("g.txt", "7 50 2\n50 4000000000 4\n1 2 1\n");
  write("p.csv",
        "\xEF\xBB\xBF"
        "from,to\r\n# note\r\n4000000000,7\r\n7,7\r\n2,50\r\n4000000000,7\r\n");
  const json summary = run("resistance g.txt --pairs p.csv -o r.txt");
  std::istringstream words(contents("r.txt"));
  std::vector<std::pair<std::string, double>> lines;
  for (std::string u, v, value; words >> u >> v >> value;) {
    lines.emplace_back(u.append(" ").append(v), std::stod(value));
  }
  EXPECT_THAT(lines,
              ElementsAre(Pair("4000000000 7", DoubleNear(0.75, 1e-9)), Pair("7 7", 0),
                          Pair("2 50", HUGE_VAL), Pair("4000000000 7", DoubleNear(0.75, 1e-9))));
  EXPECT_THAT(contents("r.txt"), HasSubstr("\n2 50 inf\n"));
  EXPECT_EQ(summary.at("exact"), true);
  EXPECT_EQ(summary.at("pairs"), 4);
}

TEST_P(ResistanceCommand, SketchesManyPairsWhenGivenAnError) {
  write("g.txt", clique(1, 50));
  write("p.txt", "3 40\n");
  EXPECT_EQ(run("resistance g.txt --pairs p.txt -o r.txt --error 0.001").at("exact"), true);
  EXPECT_NEAR(weights_in("r.txt").at({3, 40}), 0.04, 1e-10);
  const json summary = run("resistance g.txt --pairs g.txt -o r.txt --error 0.05");
  EXPECT_NEAR(weights_in("r.txt").at({3, 40}), 0.04, 4 * 0.05 * 0.04);
  EXPECT_EQ(summary.at("exact"), GetParam() == "reference");
  EXPECT_EQ(summary.at("estimated_error"), GetParam() == "reference" ? 0 : 0.05);
}

TEST_P(ResistanceCommand, TotalsWithOrWithoutAnOutput) {
  write("g.txt", "0 1 2\n1 2 4\n");
  const json summary = run("resistance g.txt --total");
  expect_fields(summary, {{"total_resistance", 1.5}, {"total_resistance_standard_error", 0}});
  EXPECT_EQ(summary.at("total_resistance_exact"), true);
  EXPECT_THAT(printed("resistance g.txt --total -o r.txt"), HasSubstr("total resistance  1.5\n"));
  EXPECT_EQ(contents("r.txt"), "0 1 0.5\n1 2 0.25\n");
}

TEST_P(ResistanceCommand, RefusesAnUnknownIdWithItsLine) {
  write("g.mtx", pattern_mtx("3 3 2\n1 2\n2 3\n"));
  write("p.txt", "1 3\n\n0 2\n");
  expect_refusal("resistance g.mtx --pairs p.txt -o r.txt", 1, "p.txt:3: the graph has no node 0");
}

TEST_P(ResistanceCommand, RefusesBadOptionsFirst) {
  expect_refusal("resistance no.mtx", 2, "--output is required");
  expect_refusal("resistance no.mtx --total --pairs p.txt", 2, "--pairs needs --output");
  expect_refusal("resistance no.mtx -o r.mtx --exact --error 0.1", 2, "not both");
  expect_refusal("resistance no.mtx -o r.mtx --error 0.6", 2, "--error must be");
  expect_refusal("resistance no.mtx -o r.mtx --pairs p.txt", 1, "use .txt");
  expect_refusal("resistance no.mtx -o p.txt --pairs p.txt", 1, "the output and the pairs");
}

}  // namespace
}  // namespace goku::cli
