#include "io/graph_writer.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "io/interruption.hpp"
#include "tests/io/file_test.hpp"

namespace goku::io {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class WriteGraph : public FileTest {
 protected:
  // Writes the path 0-1-2 in place of the edges of `input`.
  std::vector<std::string> save(std::string_view name, const GraphFile& input) {
    const Graph graph = {.nodes = input.nodes,
                         .sources = {0, 1},
                         .targets = {1, 2},
                         .weights = {0.1 + 0.2, 1e-100},
                         .origins = {}};
    OutputFile file(path(name));
    std::vector<std::string> warnings = write_graph(file, graph.view(), input);
    file.commit();
    return warnings;
  }
};

TEST_F(WriteGraph, MatrixMarketIsALowerTriangleAtFullPrecision) {
  EXPECT_THAT(save("g.mtx", read_graph(write("in.txt", "0 2 1\n1 1 -4\n3 2 1\n"))), IsEmpty());
  EXPECT_EQ(contents("g.mtx"),
            "%%MatrixMarket matrix coordinate real symmetric\n4 4 3\n"
            "2 1 0.30000000000000004\n3 2 1e-100\n2 2 -4\n");
}

TEST_F(WriteGraph, RefusesRowsWhoseOffsetsDoNotEndAtTheEdges) {
  const std::vector<std::int32_t> offsets = {0, 1, 2, 3, 9};
  const std::vector<std::int32_t> targets = {1, 2, 3};
  GraphView rows;
  rows.nodes = 4, rows.edges = 3, rows.targets = targets.data(), rows.offsets = offsets.data();
  EXPECT_THROW(static_cast<void>(write_graph(path("g.txt"), rows)), InputError);
  EXPECT_FALSE(fs::exists(path("g.txt")));
}

TEST_F(WriteGraph, FollowsTheViewsRuleForRepeats) {
  const Graph graph{2, {0, 0, 1}, {1, 1, 0}, {1, 2, 3}, {}};
  GraphView view = graph.view();
  const auto save_view = [&] { return write_graph(path("g.txt"), view); };
  EXPECT_THAT(refusal(save_view), HasSubstr("duplicates"));
  for (const auto& [rule, line] :
       {std::pair(Duplicates::sum, "1 2 3\n"), {Duplicates::mean, "1 2 2\n"}}) {
    view.duplicates = rule;
    EXPECT_THAT(save_view(), IsEmpty());
    EXPECT_EQ(contents("g.txt"), line);
  }
}

TEST_F(WriteGraph, SortsShuffledEntriesAndKeepsTheOrderOfRepeats) {
  for (int seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed);
    Graph graph;
    graph.nodes = 12;
    std::map<std::pair<int, int>, int> first_weights;
    for (int weight = 1; weight <= 15 * (seed + 1); ++weight) {
      const int u = int(random() % 12);
      const int v = (u + 1 + int(random() % 11)) % 12;
      graph.sources.push_back(u);
      graph.targets.push_back(v);
      graph.weights.push_back(weight);
      first_weights.try_emplace({std::min(u, v) + 1, std::max(u, v) + 1}, weight);
    }
    std::string expected;
    for (const auto& [ends, weight] : first_weights) {
      expected += std::to_string(ends.first) + ' ' + std::to_string(ends.second) + ' ' +
                  std::to_string(weight) + '\n';
    }
    GraphView view = graph.view();
    view.duplicates = Duplicates::first;
    static_cast<void>(write_graph(path("g.txt"), view));
    EXPECT_EQ(contents("g.txt"), expected) << "seed " << seed;
  }
}

TEST_F(WriteGraph, EdgeListsKeepTheInputsIdsAndLoops) {
  const GraphFile input = read_graph(write("in.txt", "5 4000000000\n70 70\n"));
  EXPECT_THAT(save("g.txt", input), IsEmpty());
  EXPECT_EQ(contents("g.txt"), "5 70 0.30000000000000004\n70 4000000000 1e-100\n70 70 1\n");
  EXPECT_THAT(save("g.mtx", input), ElementsAre(HasSubstr("cannot hold the input's ids")));
}

TEST_F(WriteGraph, WarnsOfIsolatedNodesInAnEdgeList) {
  const GraphFile input = read_graph(write("in.graph", "5 0\n\n\n\n\n\n"));
  EXPECT_THAT(save("g.txt", input), ElementsAre(HasSubstr("lacks 2 of the 5 nodes")));
  EXPECT_EQ(contents("g.txt"), "1 2 0.30000000000000004\n2 3 1e-100\n");
}

TEST_F(WriteGraph, RefusesOutputsThatItCannotWrite) {
  const auto message = [&](const char* name) {
    return refusal([&] { check_graph_output(path(name)); });
  };
  for (const char* name : {"g.npz", "g.graph", "g.mtx.gz", "g.XLSX"}) {
    EXPECT_THAT(message(name), HasSubstr("does not write")) << name;
  }
  EXPECT_THAT(message("missing/g.mtx"), HasSubstr("does not exist"));
  EXPECT_THAT(message("."), HasSubstr("is a folder"));
  EXPECT_EQ(message("g.edges"), "(accepted)");
  EXPECT_THAT(file_names(), IsEmpty());
}

using Output = FileTest;

TEST_F(Output, LeavesAnExistingFileAloneUntilCommitted) {
  write("g.txt", "old");
  OutputFile(path("g.txt")).write("abandoned");
  EXPECT_EQ(contents("g.txt"), "old");
  EXPECT_THAT(file_names(), ElementsAre("g.txt"));
}

TEST_F(Output, ASignalLeavesTheOldFileAndNoTemporaryOne) {
  write("g.npy", "old");
  const auto interrupt = [&](int signal) {
    std::signal(signal, SIG_DFL);
    clean_up_on_signals();
    OutputFile file(path("g.npy"));
    file.write("new");
    file.open_companion(path("g.weights.npy")).write("new");
    std::raise(signal);
  };
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    EXPECT_EXIT(interrupt(signal), testing::KilledBySignal(signal), "");
    EXPECT_EQ(contents("g.npy"), "old");
    EXPECT_THAT(file_names(), ElementsAre("g.npy"));
  }
}

TEST_F(Output, KeepsLinksAndPermissions) {
  fs::permissions(write("real.txt", "old"), fs::perms::owner_all);
  fs::create_symlink("real.txt", path("link.txt"));
  OutputFile file(path("link.txt"));
  file.write("new");
  file.commit();
  EXPECT_TRUE(fs::is_symlink(path("link.txt")));
  EXPECT_EQ(contents("real.txt"), "new");
  EXPECT_EQ(fs::status(path("real.txt")).permissions(), fs::perms::owner_all);
}

// A pipe stands in for /dev/null, which a failure of this test could otherwise destroy.
TEST_F(Output, WritesIntoSpecialFilesInsteadOfReplacingThem) {
  ASSERT_EQ(mkfifo(path("pipe").c_str(), S_IRWXU), 0);
  const int reader = open(path("pipe").c_str(), O_RDONLY | O_NONBLOCK);
  ASSERT_GE(reader, 0);
  OutputFile file(path("pipe"));
  file.write("abc");
  file.commit();
  std::array<char, 8> received{};
  EXPECT_EQ(read(reader, received.data(), received.size()), 3);
  close(reader);
  EXPECT_TRUE(fs::is_fifo(path("pipe")));
}

}  // namespace
}  // namespace goku::io
