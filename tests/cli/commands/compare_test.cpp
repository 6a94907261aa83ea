#include <cmath>

#include "tests/cli/tool_test.hpp"

namespace goku::cli {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class CompareCommand : public ToolTest {};
INSTANTIATE_TEST_SUITE_P(On, CompareCommand, each_device(), device_name);

TEST_P(CompareCommand, MeasuresAPathAgainstATriangle) {
  write("a.txt", "7 50\n50 900\n");
  write("b.txt", "900 7\n50 7\n50 900\n");
  write("labels.txt", "cat\ncat\ndog\n");
  const json summary = run("compare a.txt b.txt --labels labels.txt");
  // The spectra are 0, 1, 3 and 0, 3, 3. The new edge spans a resistance of 2.
  expect_fields(summary, {{"nodes", 3},
                          {"classes", 2},
                          {"edges_before", 2},
                          {"edges_after", 3},
                          {"added", 1},
                          {"removed", 0},
                          {"components_before", 1},
                          {"components_after", 1},
                          {"total_resistance_before", 4},
                          {"total_resistance_after", 2},
                          {"eigenvalue_before", 1},
                          {"eigenvalue_after", 3},
                          {"spectral_error", 2 / std::sqrt(10.0)},
                          {"quadratic_form_min", 1},
                          {"quadratic_form_max", 3},
                          {"homophily_before", 0.5},
                          {"homophily_after", 1.0 / 3}});
  EXPECT_EQ(summary.at("spectral_error_exact"), true);
  EXPECT_EQ(summary.at("total_resistance_exact"), true);
  EXPECT_TRUE(run("compare a.txt b.txt").at("homophily_after").is_null());
  EXPECT_THAT(printed("compare a.txt b.txt"), HasSubstr("2 -> 3 (1 added, 0 removed)"));
}

TEST_P(CompareCommand, JoinsTheIdsOfTwoEdgeListsAndWritesNullForInfinity) {
  write("a.txt", "10 20\n20 30\n");
  write("b.txt", "20 30\n30 40\n");
  const json summary = run("compare a.txt b.txt");
  expect_fields(summary, {{"nodes", 4},
                          {"added", 1},
                          {"removed", 1},
                          {"components_before", 2},
                          {"quadratic_form_min", 0}});
  EXPECT_TRUE(summary.at("quadratic_form_max").is_null());
}

TEST_P(CompareCommand, MatchesWhateverGokuWroteToItsInput) {
  write("from_0.txt", "0 1\n1 2\n1 3\n");
  write("from_1.txt", "1 2\n2 3\n2 4\n");
  write("gaps.txt", "7 50\n50 900\n50 4000000000\n8 8\n");
  write("holes.txt", "0 1\n1 3\n");
  write("ends_isolated.mtx", pattern_mtx("6 6 3\n2 3\n3 4\n3 5\n"));
  write("first_isolated.graph", "4 2\n\n3\n2 4\n3\n");
  write_array("f.npy", "5,", {1, 2, 3, 4, 5});
  const std::vector<std::pair<std::string, std::string>> inputs = {
      {"from_0.txt", ""},
      {"from_1.txt", ""},
      {"gaps.txt", ""},
      {"holes.txt", ""},
      {"holes.txt", " --features f.npy"},
      {"ends_isolated.mtx", ""},
      {"first_isolated.graph", ""}};
  for (const auto& [input, features] : inputs) {
    for (const std::string output : {" out.txt", " out.mtx"}) {
      const std::string both = input + output;
      SCOPED_TRACE(both + features);
      // A forest has no edge to spare, so the output is the input.
      run(std::string("sparsify --edges 9 ")
              .append(input)
              .append(" -o")
              .append(output)
              .append(features));
      expect_fields(
          run("compare " + both),
          {{"added", 0}, {"removed", 0}, {"quadratic_form_min", 1}, {"quadratic_form_max", 1}});
    }
  }
}

TEST_P(CompareCommand, AgreesWithTheReportOfRewire) {
  write("g.txt", clique(10, 19) + "19 30\n" + clique(30, 39));
  const json rewired = run("rewire g.txt -o out.mtx");
  const json compared = run("compare g.txt out.mtx");
  EXPECT_GT(compared.at("added").get<int>(), 0);
  for (const char* key : {"added", "removed", "total_resistance_after"}) {
    expect_fields(compared, {{key, rewired.at(key).get<double>()}}, 1e-5);
  }
}

TEST_P(CompareCommand, RefusesFilesThatDoNotMatch) {
  write("three.mtx", pattern_mtx("3 3 1\n1 2\n"));
  write("five.mtx", pattern_mtx("5 5 1\n1 2\n"));
  write("inner.txt", "2 3\n");
  write("two.txt", "a\nb\n");
  expect_refusal("compare three.mtx five.mtx", 1, "three.mtx has 3 nodes, but five.mtx has 5");
  expect_refusal("compare inner.txt five.mtx", 1, "ambiguous");
  expect_refusal("compare three.mtx three.mtx --labels two.txt", 1, "two.txt: has 2 rows");
}

TEST_P(CompareCommand, GivesTheLikelihoodOfHalfAPath) {
  write("observed.txt", "50 900\n");
  write("latent.txt", "7 50\n50 900\n");
  // By symmetry, a draw takes either edge with probability 1/2.
  expect_fields(run("likelihood observed.txt latent.txt --samples 3"),
                {{"log_likelihood", std::log(7.0 / 8) + (3 * std::log(0.5))}, {"samples", 3}});
  EXPECT_TRUE(run("likelihood latent.txt observed.txt --samples 3").at("log_likelihood").is_null());
  EXPECT_THAT(printed("likelihood latent.txt observed.txt --samples 3"), HasSubstr("-inf"));
  expect_refusal("likelihood observed.txt latent.txt --samples 0.5", 2, "--samples must be");
}

}  // namespace
}  // namespace goku::cli
