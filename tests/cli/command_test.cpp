#include "tests/cli/command_test.hpp"
#include "tests/support/data.hpp"

#include <utility>
#include <vector>

namespace goku::cli {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

using Command = CommandTest;

TEST_F(Command, PrintsItsVersionAndHelp) {
  EXPECT_THAT(goku("--version").out, testing::MatchesRegex("goku [0-9]+\\.[0-9]+\\.[0-9]+\n"));
  const Outcome help = goku("rewire --help");
  EXPECT_EQ(help.status, 0);
  EXPECT_THAT(help.out, HasSubstr("--no-verify"));
}

TEST_F(Command, GeneratesEachModel) {
  goku_json("generate grid --rows 1 --columns 3 -o grid.txt");
  EXPECT_EQ(contents("grid.txt"), "1 2 1\n2 3 1\n");
  EXPECT_EQ(goku_json("generate rmat --scale 6 --edges 99 -o rmat.mtx").at("nodes"), 64);
  EXPECT_EQ(weights_in("rmat.mtx").size(), 99U);
  const auto geometric = goku_json("generate geometric --nodes 900 --degree 4.5 -o near.mtx");
  EXPECT_EQ(geometric.at("nodes"), 900);
  EXPECT_NEAR(geometric.at("edges").get<double>(), 900 * 4.5 / 2, 250);
  generate_blocks();
  EXPECT_THAT(contents("f.npy"), HasSubstr("'shape': (200, 16)"));
}

TEST_F(Command, SummaryDescribesTheFileItWrote) {
  generate_blocks();
  const json summary = goku_json("rewire g.mtx --features f.npy -o out.mtx --device cpu");
  const Weights before = weights_in("g.mtx");
  const Weights after = weights_in("out.mtx");
  int added = 0;
  double total_weight = 0;
  for (const auto& [edge, weight] : after) {
    added += before.contains(edge) ? 0 : 1;
    total_weight += weight;
  }
  EXPECT_EQ(after.size(), 900U);
  EXPECT_NEAR(total_weight, 900, 1e-9);
  EXPECT_GT(added, 0);

  const json expected = {
      {"device", "cpu"}, {"nodes", 200},     {"edges_before", 900}, {"edges_after", 900},
      {"added", added},  {"removed", added}, {"unchanged", false},  {"warnings", json::array()}};
  for (const auto& field : expected.items()) {
    EXPECT_EQ(summary.at(field.key()), field.value()) << field.key();
  }
  EXPECT_LT(summary.at("total_resistance_after"), summary.at("total_resistance_before"));
  EXPECT_GE(summary.at("draws"), 1);
  EXPECT_GT(summary.at("seconds"), 0);
  EXPECT_FALSE(summary.at("step_seconds").empty());
}

TEST_F(Command, EveryOptionReachesTheLibrary) {
  generate_blocks();
  const auto output = [&](const std::string& options) {
    goku_json("rewire g.mtx -o out.mtx --device cpu " + options);
    return contents("out.mtx");
  };
  const std::string plain = output("--threads 1");
  EXPECT_EQ(output("--threads 2"), plain);
  EXPECT_NE(output("--seed 1"), plain);
  EXPECT_NE(output("--features f.npy"), plain);
  EXPECT_NE(output("--alpha 7"), plain);
  EXPECT_EQ(goku_json("rewire g.mtx -o out.mtx --beta 0.7").at("edges_after"), 630);
  EXPECT_EQ(goku_json("rewire g.mtx -o out.mtx --device reference").at("device"), "reference");
  EXPECT_TRUE(
      goku_json("rewire g.mtx -o out.mtx --no-verify").at("total_resistance_after").is_null());
}

TEST_F(Command, ReturnsATriangleUnchangedInItsOwnIdsAndSaysSo) {
  write("g.csv", "from,to,weight\n9,4000000000,2\n5,9,2\n5,4000000000,2\n9,9,-3\n");
  const json summary = goku_json("rewire g.csv -o out.txt");
  EXPECT_EQ(contents("out.txt"), "5 9 2\n5 4000000000 2\n9 4000000000 2\n9 9 -3\n");
  EXPECT_EQ(summary.at("unchanged"), true);
  EXPECT_EQ(summary.at("components"), 1);
  // Three pairs, each 1/2 ohm in parallel with 1 ohm.
  EXPECT_NEAR(summary.at("total_resistance_before").get<double>(), 1, 1e-6);
  EXPECT_EQ(summary.at("total_resistance_exact"), true);
  EXPECT_EQ(summary.at("total_resistance_change_standard_error"), 0);
  EXPECT_THAT(contents("stderr"), HasSubstr(summary.at("warnings").at(0).get<std::string>()));
}

TEST_F(Command, KeepsStandardOutputForTheGraph) {
  write("g.txt", "1 2\n");
  const Outcome outcome = goku("rewire g.txt -o -");
  EXPECT_EQ(outcome.out, "1 2 1\n");
  EXPECT_THAT(outcome.err, HasSubstr("total resistance"));
}

// The input does not exist, so each message shows that its check came before the reading.
TEST_F(Command, RefusesBadOptionsFirst) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"rewire no.mtx", "--output is required"},
      {"rewire no.mtx -o out.mtx --seed -1", "--seed must be"},
      {"rewire no.mtx -o out.mtx --alpha 2.5", "--alpha must be"},
      {"rewire no.mtx -o out.mtx --beta nan", "--beta must be"},
      {"rewire no.mtx -o out.mtx --beta 0.5", "--beta must be"},
      {"rewire no.mtx -o out.mtx --threads 1025", "--threads must be"},
      {"rewire no.mtx -o out.mtx --device gpu", "auto, cpu, cuda or reference"},
      {"rewire no.mtx -o out.mtx --device cuda", "CUDA"},
      {"rewire no.mtx -o out.mtx --features ./out.mtx", "both the output and the features"},
      {"rewire no.mtx -o missing/out.mtx", "does not exist"},
      {"rewire no.mtx -o out.npz", "does not write"},
      {"rewire no.mtx -o - --json", "cannot share standard output"},
      {"generate blocks -o out.mtx --features missing/f.npy", "does not exist"},
      {"generate", "grid, rmat, blocks, geometric"},
      {"rewrie", "rewrie"}};
  for (const auto& [arguments, message] : cases) {
    SCOPED_TRACE(arguments);
    const Outcome outcome = goku(arguments, "CUDA_VISIBLE_DEVICES=-1");
    EXPECT_THAT(outcome.status, testing::AnyOf(1, 2));
    EXPECT_THAT(outcome.err, HasSubstr(message));
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(file_names(), ElementsAre("stderr", "stdout"));
  }
}

TEST_F(Command, FailureLeavesAnExistingOutputAlone) {
  generate_blocks();
  write("bad.txt", "1 2 1\n2 3 -1\n");
  write("short.txt", "1 500\n");
  write("out.mtx", "old");
  EXPECT_THAT(goku("rewire bad.txt -o out.mtx").err, StartsWith("goku: error: bad.txt:2: "));
  EXPECT_THAT(goku("rewire short.txt --features f.npy -o out.mtx").err, HasSubstr("has 200 rows"));
  // A limit on file size acts as a full disk.
  const Outcome full = goku("rewire g.mtx -o out.mtx", "ulimit -f 4 &&");
  EXPECT_EQ(full.status, 1);
  EXPECT_THAT(full.err, HasSubstr("out.mtx: cannot write"));
  EXPECT_EQ(contents("out.mtx"), "old");
  EXPECT_THAT(file_names(), testing::Each(testing::Not(StartsWith("."))));
}

TEST_F(Command, KeepsToAMemoryLimit) {
  goku_json("generate grid --rows 40 --columns 40 -o g.mtx");
  const std::string fiedler = "fiedler g.mtx --device cpu --memory-limit ";
  expect_refusal(fiedler + "1000", 1, "the memory limit is 1000");
  expect_refusal(fiedler + "1.5K", 1, "the memory limit is 1536");
  expect_refusal(fiedler + "0.5M", 1, "the memory limit is 524288");
  for (const char* wrong : {"G", "-1", "nan", "2GB", "1e30"})
    expect_refusal(fiedler + wrong, 2, "a number of bytes");
  // A grid's λ₂ is that of its side.
  for (const char* enough : {"0", "2M", "1G"})
    EXPECT_NEAR(goku_json(fiedler + enough).at("eigenvalue").get<double>(), 0.00616533, 1e-7);
}

TEST_F(Command, RewiresCora) {
  GOKU_REQUIRE_DATA();
  const std::string cora = test::data_folder() / "nodes/cora";
  const json summary = goku_json("rewire '" + cora + "/edges.mtx' --features '" + cora +
                                 "/features.mtx' -o out.mtx");
  EXPECT_EQ(summary.at("components"), 78);
  EXPECT_EQ(summary.at("unchanged"), false);
  EXPECT_THAT(contents("out.mtx"),
              StartsWith("%%MatrixMarket matrix coordinate real symmetric\n2708 2708 5278\n"));
}

}  // namespace
}  // namespace goku::cli
