#include "tests/mpi/mpi_command.hpp"

namespace goku::cli {
namespace {

using testing::HasSubstr;

class MpiCommand : public RanksCommandTest {
 protected:
  /// Ladders of many sizes, one of them too large for the dense path, with the arcs listed
  /// backwards. The last arc listed for the last graph weighs `last_weight`.
  void write_collection(int graphs, const std::string& last_weight) {
    std::map<std::string, std::string> files;
    for (int graph = 1, first = 1; graph <= graphs; ++graph) {
      const int end = first + (graph == 20 ? 300 : 4 + graph * 7 % 40);
      for (int u = first; u < end; ++u) {
        files["graph_indicator"] += std::to_string(graph) + "\n";
        files["node_labels"] += std::to_string(u / 3 % (graph + 1)) + "\n";
        for (int v = u + 1; v < std::min(end, u + 3); ++v) {
          files["A"].insert(0, std::to_string(u) + ", " + std::to_string(v) + "\n");
          files["edge_labels"].insert(0, std::to_string(u + v) + "\n");
          files["edge_weights"].insert(0, graph == graphs && u == first ? last_weight : "1\n");
        }
      }
      files["graph_labels"] += std::to_string(graph % 2) + "\n";
      first = end;
    }
    std::filesystem::create_directory(path("in"));
    for (const auto& [part, text] : files) write("in/T_" + part + ".txt", text);
  }

  void expect_the_same_folder(const std::string& options, const std::vector<int>& rank_counts) {
    auto expected = goku_json("rewire in -o alone " + options);
    const std::string command = "rewire in --json " + options + " -o ";
    for (const int ranks : rank_counts) {
      const std::string folder = "out" + std::to_string(ranks);
      const Outcome outcome = on_ranks(ranks, command + folder);
      const auto summary = nlohmann::json::parse(outcome.out);
      expected["seconds"] = summary["seconds"];
      EXPECT_EQ(summary, expected);
      EXPECT_EQ(shell("diff -r alone " + folder).status, 0) << contents("stdout");
    }
  }
};

TEST_F(MpiCommand, NumbersNewNodesAndProtectsEdgesAcrossRanks) {
  write_collection(12, "1\n");
  write("keep.txt", "1 2\n2 3\n");
  expect_the_same_folder("--method hierarchy --protected keep.txt", {3});
}

TEST_F(MpiCommand, GivesOneGraphTheSingleProcessResult) {
  goku_json("generate blocks --nodes 1500 -o g.mtx --features f.npy");
  for (const std::string command :
       {"rewire g.mtx --features f.npy", "resistance g.mtx --error 0.01"}) {
    goku_json(command + " -o alone.txt");
    const Weights expected = weights_in("alone.txt");
    ASSERT_EQ(expected.size(), 6000U);
    for (const int ranks : {1, 2, 3}) {
      std::filesystem::remove(path("out.txt"));
      const Outcome outcome = on_ranks(ranks, command + " -o out.txt --json");
      EXPECT_EQ(nlohmann::json::parse(outcome.out)["nodes"], 1500);
      const Weights found = weights_in("out.txt");
      ASSERT_EQ(found.size(), expected.size());
      for (const auto& [ends, weight] : expected) ASSERT_NEAR(found.at(ends) / weight, 1, 1e-9);
    }
  }
}

TEST_F(MpiCommand, GivesACollectionTheSameBytes) {
  write_collection(60, "2.5\n");
  expect_the_same_folder("", {1, 2, 3});
  expect_the_same_folder("--method goku-features --beta 0.55 --features in/T_node_labels.txt", {3});
}

TEST_F(MpiCommand, TakesMoreRanksThanGraphs) {
  write_collection(1, "1\n");
  expect_the_same_folder("", {3});
}

TEST_F(MpiCommand, GivesOneMessageAndNoOutputWhicheverRankFails) {
  write_collection(30, "2.5\n");
  generate_blocks();
  goku_json("generate grid -o grid.mtx");
  const auto names = file_names();
  expect_one_error(on_ranks(2, "rewire missing.mtx -o out.mtx"), 1, "missing.mtx: cannot read");
  expect_one_error(on_ranks(2, "rewire - -o out.mtx"), 2, "several ranks");
  expect_one_error(on_ranks(3, "rewire in -o out --method fosr"), 1, "rank 2: in graph 29,");
  expect_one_error(on_ranks(2, "rewire g.mtx -o /dev/full"), 1, "No space left");
  const std::string rewire = std::string("-n 1") + kProgram + "rewire -o out.mtx ";
  expect_one_error(mpirun("-q " + rewire + "g.mtx : " + rewire + "grid.mtx"), 1, "the same work");
  EXPECT_EQ(file_names(), names);
}

TEST_F(MpiCommand, LeavesNoFileWhenWritingACollectionFails) {
  write_collection(30, "1\n");
  std::filesystem::create_directory(path("out"));
  std::filesystem::create_symlink("/dev/full", path("out/T_edge_weights.txt"));
  expect_one_error(on_ranks(3, "rewire in -o out"), 1, "No space left");
  EXPECT_EQ(shell("ls -A out").out, "T_edge_weights.txt\n");
}

TEST_F(MpiCommand, EndsWithNoOutputWhenARankIsKilled) {
  goku_json("generate grid --rows 300 --columns 300 -o grid.mtx");
  // The work would take minutes, and a second of processor time is the limit that kills.
  write("rank.sh", R"([ "$OMPI_COMM_WORLD_RANK" = "$1" ] && ulimit -t 1; shift; exec "$@")");
  const auto names = file_names();
  for (const std::string rank : {"0", "1"}) {
    const Outcome outcome = mpirun("-n 2 sh rank.sh " + rank + kProgram +
                                   "resistance grid.mtx --error 0.001 --no-direct -o out.mtx");
    EXPECT_NE(outcome.status, 0);
    EXPECT_THAT(outcome.err + outcome.out, HasSubstr("process rank " + rank));
    EXPECT_EQ(file_names(), names);
  }
}

}  // namespace
}  // namespace goku::cli
