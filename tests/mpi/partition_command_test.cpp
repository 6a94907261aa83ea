#include "tests/mpi/mpi_command.hpp"

namespace goku::cli {
namespace {

using PartitionCommand = RanksCommandTest;

TEST_F(PartitionCommand, GivesTheSameBytesFromAnyFilesOfOneGraph) {
  goku_json("generate blocks --nodes 1500 -o g.mtx --features f.npy");
  const std::string rewire = "rewire --partition --json --features f.npy ";
  const auto summary = nlohmann::json::parse(on_ranks(3, rewire + "g.mtx -o whole.mtx").out);
  EXPECT_EQ(summary["edges_after"], 6000);
  const auto compared = goku_json("compare g.mtx whole.mtx");
  EXPECT_LT(compared["total_resistance_after"], compared["total_resistance_before"]);
  EXPECT_EQ(compared["added"], summary["added"]);

  // Five shards for three ranks, in another order and with their ends swapped.
  shell("tail -n +3 g.mtx | sort -r | awk '{print $2, $1}' | split -l 1300 - part-");
  on_ranks(3, rewire + "'part-*' -o shards.mtx");
  EXPECT_EQ(contents("shards.mtx"), contents("whole.mtx"));
}

TEST_F(PartitionCommand, WritesShardsThatItReadsBack) {
  write("g.csv", "source,target,weight\n0,1,2\n1,2,3\n2,3,0.5\n1,1,9\n3,0,1\n5,6,1\n1,0,2\n");
  const std::string copy = "rewire --partition --alpha 0 --no-verify ";
  EXPECT_EQ(on_ranks(4, copy + "g.csv -o csv/").status, 0);
  EXPECT_EQ(shell("ls csv").out,
            "edges-00000.csv\nedges-00001.csv\nedges-00002.csv\nedges-00003.csv\n");
  on_ranks(2, copy + "'csv/*' -o g.npy");
  on_ranks(3, copy + "g.npy -o npy/");
  on_ranks(1, copy + "'npy/edges-*.npy' -o back.txt");
  EXPECT_EQ(contents("back.txt"), "0 1 2\n0 3 1\n1 2 3\n2 3 0.5\n5 6 1\n1 1 9\n");
  expect_one_error(on_ranks(2, copy + "g.csv -o csv/"), 1, "would stay among the new shards");
}

TEST_F(PartitionCommand, ReadsAFileThatWasSplitOnlyInItsHeadersOrder) {
  const std::string copy = "rewire --partition --alpha 0 --no-verify 'e*' -o out.txt ";
  write("e0.csv", "weight,source,target\n5,0,1\n5,1,2\n");
  write("e1.csv", "7,2,3\n");
  write("e2.csv", "");
  expect_one_error(on_ranks(2, copy), 1, "e1.csv: has no header");
  EXPECT_THAT(on_ranks(2, copy + "--columns 2,3,1").err, testing::HasSubstr("e2.csv is empty"));
  EXPECT_EQ(contents("out.txt"), "0 1 5\n1 2 5\n2 3 7\n");
  write("e0.csv", "source,target,weight\n0,1,4\n");
  write("e1.csv", "1,2,6\n");
  on_ranks(2, copy);
  EXPECT_EQ(contents("out.txt"), "0 1 4\n1 2 6\n");
}

TEST_F(PartitionCommand, WarnsOfIsolatedNodesAndDoubledWeights) {
  const std::string copy = "rewire --partition --alpha 0 --no-verify -o out.txt ";
  write("a.txt", "0 1 2\n1 100 3\n");
  write("b.txt", "1 0 2\n100 1 3\n");
  EXPECT_THAT(on_ranks(2, copy + "'?.txt' --duplicates sum").err,
              testing::AllOf(testing::HasSubstr("the 98 ids below 100"),
                             testing::HasSubstr("both directions")));
  write("g.mtx", "%%MatrixMarket matrix coordinate pattern symmetric\n5 5 2\n3 1\n5 3\n");
  EXPECT_THAT(on_ranks(2, copy + "g.mtx").err, testing::HasSubstr("lacks 2 of the 5 nodes"));
}

TEST_F(PartitionCommand, MeasuresATorus) {
  std::string torus;
  for (int u = 0; u < 400; ++u) {
    for (const int v : {u / 20 * 20 + (u + 1) % 20, (u + 20) % 400})
      torus += std::to_string(u + 1) + " " + std::to_string(v + 1) + "\n";
  }
  write("torus.txt", torus);
  const auto summary = nlohmann::json::parse(
      on_ranks(2, "resistance torus.txt --partition --total -o r.txt --json").out);
  EXPECT_EQ(summary["nodes"], 400);
  EXPECT_EQ(summary["edges"], 800);
  const double exact = goku_json("resistance torus.txt --total --exact")["total_resistance"];
  EXPECT_NEAR(summary["total_resistance"].get<double>() / exact, 1, 0.15);
  // By Foster's theorem the resistances add up to n − 1, and by symmetry they are equal.
  double squares = 0;
  for (const auto& [ends, resistance] : weights_in("r.txt"))
    squares += std::pow(resistance * 800 / 399 - 1, 2);
  EXPECT_GT(squares, 0);
  EXPECT_LE(std::sqrt(squares / 800), 0.05);
}

TEST_F(PartitionCommand, GivesOneMessageAndNoOutput) {
  goku_json("generate grid --rows 30 --columns 30 -o g.mtx");
  write("bad-1.txt", "0 1\n1 2\n");
  write("bad-2.txt", "2 3\n3 4\n4\n");
  write("twice-1.txt", "1 2 5\n");
  write("twice-2.txt", "1 2 6\n");
  write("names.txt", "ann bob\nbob cy\ncy ann\n");
  const auto names = file_names();
  const auto rewire = [&](const std::string& rest) {
    return on_ranks(2, "rewire --partition -o out/ " + rest);
  };
  expect_one_error(rewire("'bad-*'"), 1, "bad-2.txt:3:");
  expect_one_error(rewire("'twice-*'"), 1, "between 1 and 2 is listed more than once");
  expect_one_error(rewire("names.txt"), 1, "number the nodes from 0");
  expect_one_error(rewire("g.mtx --method fosr"), 2, "--method fosr");
  expect_one_error(rewire("g.mtx --petsc '-ksp_max_it 2'"), 1, "did not converge");
  expect_one_error(rewire("g.mtx --petsc '-pc_type nonsense'"), 1, "nonsense");
  EXPECT_EQ(file_names(), names);
}

TEST_F(PartitionCommand, PassesOptionsToPetsc) {
  goku_json("generate grid --rows 30 --columns 30 -o g.mtx");
  const Outcome outcome = on_ranks(2,
                                   "rewire g.mtx --partition -o out.mtx --json --petsc '-pc_type "
                                   "bjacobi -ksp_type gmres -ksp_typo 1'");
  const auto summary = nlohmann::json::parse(outcome.out);
  EXPECT_THAT(summary["solver"]["fallback"].get<std::string>(), testing::HasSubstr("bjacobi"));
  EXPECT_EQ(summary["warnings"], nlohmann::json::array({"PETSc did not use the option -ksp_typo"}));
  EXPECT_FALSE(summary["unchanged"]);
}

// The error of 0.005 would take minutes, and one rank is killed after two seconds.
TEST_F(PartitionCommand, LeavesNoOutputWhenARankDies) {
  goku_json("generate grid --rows 200 --columns 200 -o g.mtx");
  const auto names = file_names();
  const std::string call =
      std::string(kProgram) + "resistance g.mtx --partition --error 0.005 -o out/";
  write("doomed.sh", "(sleep 2; kill -KILL $$) &\nexec" + call + "\n");
  const Outcome outcome = mpirun("-n 1" + call + " : -n 1 sh doomed.sh");
  std::filesystem::remove(path("doomed.sh"));
  EXPECT_NE(outcome.status, 0);
  EXPECT_THAT(outcome.err, testing::HasSubstr("rank 1"));
  EXPECT_EQ(file_names(), names);
}

}  // namespace
}  // namespace goku::cli
