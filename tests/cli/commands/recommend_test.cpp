#include "tests/cli/command_test.hpp"

namespace goku::cli {
namespace {

/// A ring of 90 nodes. Each has its class as its features, and its neighbours have the other two.
class RecommendCommand : public CommandTest {
 protected:
  void write_task(const std::string& graph) {
    std::string edges;
    std::string features;
    std::string labels;
    std::string changed;
    std::string mask;
    for (int u = 0; u < 90; ++u) {
      edges += std::to_string(u) + " " + std::to_string((u + 1) % 90) + "\n";
      features += std::array{"1,0,0\n", "0,1,0\n", "0,0,1\n"}[u % 3];
      labels += std::array{"a\n", "b\n", "c\n"}[u % 3];
      changed += u < 30 ? "c\n" : std::array{"a\n", "b\n", "c\n"}[u % 3];
      mask += u < 30 ? "0\n" : "1\n";
    }
    write(graph, edges);
    write("x.csv", features);
    write("y.txt", labels);
    write("changed.txt", changed);
    write("mask.txt", mask);
  }
};

TEST_F(RecommendCommand, PrefersAnMlpWhereALayerErasesTheFeatures) {
  write_task("<g>.txt");
  const std::string start = "recommend '<g>.txt' --features x.csv --network gcn --methods mlp,goku";
  const nlohmann::json found = goku_json(start + " --labels y.txt --mask mask.txt --report r.html");
  EXPECT_EQ(std::tuple(found["best"], found["method"], found["labelled"], found["trials"].size()),
            std::tuple("mlp", nullptr, 60, 3U));
  EXPECT_EQ(found["trials"][1]["score"], 100);
  EXPECT_GT(found["intervals"]["mlp"][0], 0);
  EXPECT_EQ(goku_json(start + " --labels changed.txt --mask mask.txt")["trials"], found["trials"]);
  EXPECT_EQ(goku_json(start + " --targets x.csv")["metric"], "r2");
  EXPECT_THAT(contents("r.html"), testing::HasSubstr("<title>mlp: +"));
  EXPECT_THAT(contents("r.html"), testing::Not(testing::HasSubstr("<g>.txt")));
}

TEST_F(RecommendCommand, NamesWhatItLacksOrCannotTake) {
  write_task("g.txt");
  std::filesystem::create_directory(path("folder"));
  const std::string start = "recommend g.txt --features x.csv";
  expect_refusal("recommend g.txt --labels y.txt", 2, "needs --features");
  expect_refusal(start, 2, "one of --labels and --targets");
  expect_refusal(start + " --labels y.txt --mask x.csv", 1, "one 0 or 1 for each node");
  expect_refusal(start + " --labels y.txt --methods mlp,", 1, "no method ''");
  expect_refusal("recommend folder", 1, "not a collection");
}

}  // namespace
}  // namespace goku::cli
